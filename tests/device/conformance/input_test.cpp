#include <algorithm>
#include <tuple>

#include "window_fixture.h"

namespace marsh {
namespace {

using enum EventType;

struct OpenWindow : test::WindowFixture {
  OpenWindow() { open(); }
};

struct Keys : OpenWindow {
  Event tap(const char* key) { return perform({"key", key}, KeyUp); }

  /// The text events that some keys give. F12 marks their end.
  test::Words type(test::Words keys) {
    keys.insert(keys.begin(), "key");
    keys.emplace_back("F12");
    events.clear();
    desktop.act(keys);
    EXPECT_TRUE(runUntil([&] { return std::ranges::count(eventsOf(KeyUp), Key::F12, &Event::key) > 0; }));
    test::Words texts;
    for (const Event& event : eventsOf(TextInput)) texts.push_back(event.text);
    return texts;
  }
};

TEST_F(Keys, HaveAPlaceAndALabel) {
  for (const auto& [name, scancode, key] : {std::tuple{"a", Scancode::A, Key::A},
                                            {"9", Scancode::Digit9, Key::Digit9},
                                            {"F5", Scancode::F5, Key::F5},
                                            {"Escape", Scancode::Escape, Key::Escape},
                                            {"Left", Scancode::Left, Key::Left},
                                            {"equal", Scancode::Equals, Key::Equals},
                                            {"Return", Scancode::Enter, Key::Enter},
                                            {"104", Scancode::KeypadEnter, Key::KeypadEnter},
                                            {"79", Scancode::Keypad7, Key::Keypad7},
                                            {"62", Scancode::RightShift, Key::RightShift},
                                            {"105", Scancode::RightControl, Key::RightControl}}) {
    const Event up = tap(name);
    EXPECT_EQ(up.scancode, scancode) << name;
    EXPECT_EQ(up.key, key) << name;
    EXPECT_EQ(await(KeyDown).scancode, scancode) << name;
  }
}

TEST_F(Keys, TheKeyLabelledOneHasOneScancodeAndEachLayoutsText) {
  device->startTextInput();
  for (const auto& [layout, text] : {std::pair{"us", "1"}, {"fr", "&"}, {"cz", "+"}}) {
    desktop.ask({"set_layout", layout});
    EXPECT_EQ(type({"10"}), test::Words{text}) << layout;
    EXPECT_EQ(await(KeyDown).scancode, Scancode::Digit1) << layout;
    EXPECT_EQ(await(KeyDown).key, Key::Digit1) << layout;
  }
  EXPECT_EQ(type({"11", "13"}), (test::Words{"ě", "č"}));
}

TEST_F(Keys, LabelsFollowTheLayout) {
  desktop.ask({"set_layout", "fr"});
  const Event event = tap("24");
  EXPECT_EQ(event.scancode, Scancode::Q);
  EXPECT_EQ(event.key, Key::A);
}

TEST_F(Keys, ADeadKeyAndALetterGiveOneComposedCharacter) {
  device->startTextInput();
  desktop.ask({"set_layout", "fr"});
  EXPECT_EQ(type({"34", "26"}), test::Words{"ê"});
  desktop.ask({"set_layout", "cz"});
  EXPECT_EQ(type({"21", "29"}), test::Words{"ź"});
}

TEST_F(Keys, TextComesOnlyWhileItIsAskedForAndNeverFromShortcuts) {
  EXPECT_EQ(type({"a"}), test::Words{});
  device->startTextInput();
  device->setTextInputRect({10, 20, 2, 16});
  std::string polled;
  onFrame = [&] { polled += getInput().getText(); };
  EXPECT_EQ(type({"shift+b", "Return", "ctrl+c", "BackSpace", "Tab", "space"}), (test::Words{"B", " "}));
  EXPECT_EQ(polled, "B ");
  device->stopTextInput();
  EXPECT_EQ(type({"a"}), test::Words{});
}

TEST_F(Keys, ModifiersAreReportedAndDoNotRenameAKey) {
  perform({"keydown", "37", "keydown", "50", "key", "10"}, KeyUp);
  const Event digit = eventsOf(KeyDown).back();
  EXPECT_EQ(digit.key, Key::Digit1);
  EXPECT_EQ(digit.modifiers, (KeyModifiers{.shift = true, .control = true}));
  EXPECT_EQ(getInput().getModifiers(), digit.modifiers);
}

TEST_F(Keys, AHeldKeyGivesOnePressThenRepeatsThenOneRelease) {
  int pressed = 0;
  int released = 0;
  onFrame = [&] {
    pressed += getInput().wasKeyPressed(Key::W);
    released += getInput().wasScancodeReleased(Scancode::W);
  };
  perform({"keydown", "w"}, KeyDown, 3);
  EXPECT_TRUE(getInput().isKeyDown(Key::W));
  desktop.act({"keyup", "w"});
  await(KeyUp);
  const std::vector<Event> downs = eventsOf(KeyDown);
  for (std::size_t index = 0; index < downs.size(); ++index) EXPECT_EQ(downs[index].repeat, index > 0);
  EXPECT_EQ(eventsOf(KeyUp).size(), 1U);
  EXPECT_FALSE(getInput().isScancodeDown(Scancode::W));
  EXPECT_EQ(pressed, 1);
  EXPECT_EQ(released, 1);
}

using Focus = OpenWindow;

TEST_F(Focus, LosingItReleasesKeysAndButtons) {
  pointAt(30, 20);
  perform({"mousedown", "1", "keydown", "w"}, KeyDown);
  desktop.ask({"take_focus"});
  await(FocusLost);
  EXPECT_EQ(await(KeyUp).key, Key::W);
  EXPECT_EQ(await(MouseUp).button, MouseButton::Left);
  EXPECT_FALSE(getInput().hasFocus() || getInput().isKeyDown(Key::W) || getInput().isMouseDown(MouseButton::Left));

  desktop.act({"keyup", "w", "mouseup", "1"});
  desktop.ask({"activate"});
  await(FocusGained);
  EXPECT_EQ(eventsOf(MouseUp).size(), 1U);
  perform({"key", "w"}, KeyUp);
  EXPECT_FALSE(await(KeyDown).repeat);
}

struct Mouse : OpenWindow {
  Mouse() { pointAt(30, 20); }

  bool isCursorBlank() {
    const Image image = desktop.captureCursor().image;
    return std::ranges::all_of(image.getPixels(), [](Color pixel) { return pixel.a == 0; });
  }
};

TEST_F(Mouse, EntersMovesAndLeaves) {
  await(MouseEntered);
  EXPECT_TRUE(getInput().isMouseInside());
  glm::vec2 polled(0);
  onFrame = [&] { polled += getInput().getMouseDelta(); };
  pointAt(37, 15);
  EXPECT_EQ(polled, glm::vec2(7, -5));
  desktop.point(-60, 40);
  await(MouseLeft);
  EXPECT_FALSE(getInput().isMouseInside());
}

TEST_F(Mouse, ADragGoesOnOutside) {
  EXPECT_EQ(perform({"mousedown", "1"}, MouseDown).position, glm::vec2(30, 20));
  EXPECT_TRUE(getInput().isMouseDown(MouseButton::Left));
  pointAt(-40, 260);
  EXPECT_EQ(perform({"mouseup", "1"}, MouseUp).position, glm::vec2(-40, 260));
}

TEST_F(Mouse, HasFiveButtonsAndTwoWheels) {
  using enum MouseButton;
  for (const auto& [number, button] :
       {std::pair{"1", Left}, {"2", Middle}, {"3", Right}, {"8", Back}, {"9", Forward}}) {
    EXPECT_EQ(perform({"click", number}, MouseUp).button, button);
    EXPECT_EQ(await(MouseDown).button, button);
  }
  for (const auto& [number, wheel] : {std::pair{"4", glm::vec2(0, 1)}, {"5", {0, -1}}, {"6", {-1, 0}}, {"7", {1, 0}}}) {
    const Event event = perform({"click", number}, MouseWheel);
    EXPECT_EQ(event.wheel, wheel) << number;
    EXPECT_EQ(event.position, glm::vec2(30, 20));
    EXPECT_TRUE(eventsOf(MouseDown).empty());
  }
}

TEST_F(Mouse, CountsClicks) {
  EXPECT_EQ(perform({"click", "--repeat", "3", "--delay", "1", "1"}, MouseUp, 3).clicks, 3);
  EXPECT_EQ(await(MouseDown, 2).clicks, 2);
  pointAt(90, 20);
  EXPECT_EQ(perform({"click", "1"}, MouseUp).clicks, 1);
}

TEST_F(Mouse, RelativeModeHasNoEdgeAndHidesAndHoldsThePointer) {
  device->setRelativeMouseMode(true);
  EXPECT_TRUE(runUntil([&] { return isCursorBlank(); }));
  // Some platforms measure from the first motion on.
  EXPECT_TRUE(runUntil([&] {
    events.clear();
    desktop.act({"mousemove_relative", "1", "0", "click", "2"});
    await(MouseUp);
    return !eventsOf(MouseMoved).empty();
  }));
  glm::vec2 total(0);
  onFrame = [&] { total += getInput().getMouseDelta(); };
  for (int step = 0; step < 12; ++step) perform({"mousemove_relative", "--", "100", "-10"}, MouseMoved);
  EXPECT_EQ(perform({"click", "1"}, MouseUp).position, glm::vec2(30, 20));
  EXPECT_EQ(total, glm::vec2(1200, -120));
  EXPECT_LT(desktop.askPair({"get_pointer"}).x, test::kWindowSize.width);

  device->setRelativeMouseMode(false);
  EXPECT_TRUE(runUntil([&] { return !isCursorBlank(); }));
  pointAt(50, 60);
}

TEST_F(Mouse, RelativeModeLetsGoWithTheFocus) {
  device->setRelativeMouseMode(true);
  desktop.ask({"take_focus"});
  await(FocusLost);
  EXPECT_TRUE(runUntil([&] {
    desktop.point(-50, 10);
    return desktop.askPair({"get_pointer"}) == glm::ivec2(-50, 10);
  }));
  desktop.ask({"activate"});
  EXPECT_TRUE(runUntil([&] { return desktop.askPair({"get_pointer"}).x >= 0 && isCursorBlank(); }));
}

TEST_F(Mouse, ShowsShapesAnImageOrNoCursor) {
  test::CursorShot last = desktop.captureCursor();
  const auto changes = [&] {
    const test::CursorShot before = last;
    return runUntil([&] { return (last = desktop.captureCursor()) != before; });
  };
  for (const CursorShape shape : {CursorShape::Text, CursorShape::Hand, CursorShape::ResizeVertical}) {
    device->setCursorShape(shape);
    EXPECT_TRUE(changes());
  }
  Image image({32, 32}, {200, 10, 30});
  image.setPixel(1, 0, {0, 0, 0, 0});
  device->setCursorImage(image, {3, 5});
  const auto showsImage = [&] { return desktop.captureCursor() == test::CursorShot{{3, 5}, image}; };
  EXPECT_TRUE(runUntil(showsImage));
  device->setCursorVisible(false);
  EXPECT_TRUE(runUntil([&] { return isCursorBlank(); }));
  device->setCursorVisible(true);
  EXPECT_TRUE(runUntil(showsImage));
}

using Transfer = OpenWindow;

TEST_F(Transfer, TheClipboardCarriesTextOfAnySizeBothWays) {
  std::string large;
  for (int line = 0; line < 150'000; ++line) large += std::to_string(line) + " żółw\n";
  for (const std::string& text : {std::string("Błotnik\n鬼火 🔥"), large}) {
    device->setClipboardText(text);
    EXPECT_TRUE(device->getClipboardText() == text);
    EXPECT_TRUE(runUntil([&] { return desktop.ask({"paste"}) == text; })) << text.size();
    desktop.ask({"copy", "not " + text});
    EXPECT_TRUE(runUntil([&] { return device->getClipboardText() == "not " + text; })) << text.size();
  }
}

TEST_F(Transfer, DroppedFilesArriveTogetherAndDecoded) {
  desktop.ask({"drop", "70", "40", "file:///tmp/a%20b%25.glb\r\nfile:///tmp/%C5%BC%C3%B3%C5%82w.png\r\n"});
  Event drop = await(FilesDropped);
  EXPECT_EQ(drop.position, glm::vec2(70, 40));
  ASSERT_EQ(drop.paths.size(), 2U);
  // Wine puts a drive in front.
  for (std::string& path : drop.paths) std::ranges::replace(path, '\\', '/');
  EXPECT_TRUE(drop.paths[0].ends_with("/tmp/a b%.glb")) << drop.paths[0];
  EXPECT_TRUE(drop.paths[1].ends_with("/tmp/żółw.png")) << drop.paths[1];
}

using HighDpi = OpenWindow;

TEST_F(HighDpi, AClipAndItsHitTestAgreeAtScaleTwo) {
  ASSERT_EQ(device->getScale(), 2.0f);
  EXPECT_EQ(desktop.capture().getSize(), test::kWindowSize);
  EXPECT_EQ(device->getWindowSize(), test::kWindowSize);
  EXPECT_EQ(device->toPixels({10, 10, 20, 20}), (Rect{20, 20, 40, 40}));
  for (const auto& [pixel, hits] : {std::pair{19, false}, {20, true}, {59, true}, {60, false}}) {
    pointAt(pixel, pixel);
    const glm::vec2 units = device->toUnits(perform({"click", "1"}, MouseDown).position);
    EXPECT_EQ(units.x >= 10 && units.x < 30 && units.y >= 10 && units.y < 30, hits) << pixel;
  }
}

}  // namespace
}  // namespace marsh
