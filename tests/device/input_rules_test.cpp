#include <gtest/gtest.h>
#include <marshlight/assets/image.h>
#include <marshlight/device/input_state.h>
#include <marshlight/device/keyboard.h>
#include <marshlight/factory/create_device.h>
#include <marshlight/video/video_driver.h>

#include "device/frame_pacer.h"
#include "support/expect_error.h"

namespace marsh {
namespace {

using enum EventType;

struct InputRules : testing::Test {
  InputRules() {
    device->addEventReceiver([this](const Event& event) {
      types.push_back(event.type);
      last = event;
      return true;
    });
  }

  /// What the receivers get for `event`, if anything.
  Event post(const Event& event) {
    types.clear();
    last = {};
    device->postEvent(event);
    return last;
  }
  bool isDropped(const Event& event) { return post(event), types.empty(); }

  Ref<Device> device = createDevice({.driver = DriverType::Null, .size = {64, 48}, .headless = true});
  const InputState& input = device->getInput();
  std::vector<EventType> types;
  Event last;
};

TEST_F(InputRules, ATapBetweenRunsShowsInExactlyOneFrame) {
  post({.type = KeyDown, .key = Key::A, .scancode = Scancode::Q});
  EXPECT_TRUE(input.isKeyDown(Key::A) && input.isScancodeDown(Scancode::Q));
  EXPECT_EQ(post({.type = KeyUp, .key = Key::Q, .scancode = Scancode::Q}).key, Key::A);
  EXPECT_TRUE(isDropped({.type = KeyUp, .scancode = Scancode::Q}));
  post({.type = MouseDown, .button = MouseButton::Back});
  post({.type = MouseWheel, .wheel = {0, 1}});
  post({.type = MouseWheel, .wheel = {0, 0.5f}});
  device->run();
  EXPECT_TRUE(input.wasKeyPressed(Key::A) && input.wasKeyReleased(Key::A) && input.wasMousePressed(MouseButton::Back));
  EXPECT_EQ(input.getWheelDelta(), glm::vec2(0, 1.5f));
  device->run();
  EXPECT_FALSE(input.wasKeyPressed(Key::A) || input.wasScancodeReleased(Scancode::Q));
  EXPECT_EQ(input.getWheelDelta(), glm::vec2(0));
  EXPECT_TRUE(input.isMouseDown(MouseButton::Back));
}

TEST_F(InputRules, LosingTheFocusEndsAllThatIsUnderWay) {
  device->startTextInput();
  for (const EventType type : {FocusGained, KeyDown, MouseDown, TouchDown, TextComposition})
    post({.type = type, .text = "a"});
  post({.type = FocusLost});
  EXPECT_EQ(types, (std::vector{KeyUp, MouseUp, TouchUp, TextComposition, FocusLost}));
  EXPECT_TRUE(isDropped({.type = FocusLost}));
}

TEST_F(InputRules, AClickFollowsTheLastOnlyIfItIsSoonNearAndOfTheSameButton) {
  const auto click = [&](double time, float x, MouseButton button = MouseButton::Left) {
    post({.type = MouseDown, .position = {x, 0}, .button = button, .time = time});
    return post({.type = MouseUp, .button = button}).clicks;
  };
  EXPECT_EQ(click(1.0, 0), 1);
  EXPECT_EQ(click(1.4, 4), 2);
  EXPECT_EQ(click(2.0, 4), 1);
  EXPECT_EQ(click(2.1, 9), 1);
  EXPECT_EQ(click(2.2, 9, MouseButton::Right), 1);
}

TEST_F(InputRules, ThePointerDoesNotJumpWhenItComesBack) {
  post({.type = MouseEntered});
  EXPECT_EQ(post({.position = {5, 5}}).delta, glm::vec2(0));
  EXPECT_EQ(post({.position = {8, 1}}).delta, glm::vec2(3, -4));
  post({.type = MouseLeft});
  post({.type = MouseEntered});
  EXPECT_EQ(post({.position = {60, 40}}).delta, glm::vec2(0));
}

TEST_F(InputRules, TextIsValidAndPrintable) {
  EXPECT_TRUE(isDropped({.type = TextInput, .text = "a"}));
  device->startTextInput();
  EXPECT_EQ(post({.type = TextInput, .text = "ż\xff\r!\xe9"}).text, "ż\uFFFD!\uFFFD");
  EXPECT_TRUE(isDropped({.type = TextInput, .text = "\b"}));
  EXPECT_EQ(post({.type = TextComposition, .text = "鬼火", .caret = 3}).caret, 3);
  EXPECT_EQ(post({.type = TextComposition, .text = "鬼火", .caret = 99}).caret, 6);
  device->stopTextInput();
  EXPECT_EQ(last.type, TextComposition);
  EXPECT_EQ(last.text, "");
  device->setClipboardText("a\r\nb\xc0");
  EXPECT_EQ(device->getClipboardText(), "a\nb\uFFFD");
}

TEST_F(InputRules, FollowsEachFinger) {
  post({.type = TouchDown, .position = {1, 1}, .id = 7});
  post({.type = TouchDown, .position = {9, 9}, .id = 3});
  EXPECT_EQ(post({.type = TouchMoved, .position = {10, 7}, .id = 3}).delta, glm::vec2(1, -2));
  post({.type = TouchUp, .id = 7});
  EXPECT_TRUE(isDropped({.type = TouchMoved, .id = 7}));
  ASSERT_EQ(input.getTouches().size(), 1U);
  EXPECT_EQ(input.getTouches()[0].position, glm::vec2(10, 7));
}

TEST_F(InputRules, AJoystickComesToRestBeforeItGoes) {
  post({.type = JoystickConnected, .text = "Pad", .id = 4, .layout = {.axes = 2, .buttons = 3, .hats = 1}});
  EXPECT_EQ(post({.type = JoystickAxisMoved, .id = 4, .index = 1, .value = -1.5f}).value, -1.0f);
  EXPECT_TRUE(isDropped({.type = JoystickAxisMoved, .id = 4, .index = 1, .value = -1.0f}));
  EXPECT_TRUE(isDropped({.type = JoystickAxisMoved, .id = 4, .index = 2, .value = 1.0f}));
  post({.type = JoystickButtonDown, .id = 4, .index = 2});
  post({.type = JoystickHatMoved, .id = 4, .hat = {1, 0}});
  device->run();
  const Joystick& pad = input.getJoysticks().front();
  EXPECT_EQ(pad.getName(), "Pad");
  EXPECT_TRUE(pad.isButtonDown(2) && pad.wasButtonPressed(2) && !pad.wasButtonReleased(2) && !pad.isButtonDown(-1));
  post({.type = JoystickDisconnected, .id = 4});
  EXPECT_EQ(types, (std::vector{JoystickHatMoved, JoystickAxisMoved, JoystickButtonUp, JoystickDisconnected}));
  EXPECT_TRUE(input.getJoysticks().empty());
}

TEST_F(InputRules, AMinimisedWindowKeepsItsSizeAndTheDriverHasNone) {
  device->minimizeWindow();
  device->run();
  EXPECT_TRUE(device->getVideoDriver().getScreenSize().isEmpty());
  EXPECT_EQ(device->getWindowSize(), (Size{64, 48}));
  device->restoreWindow();
  device->run();
  EXPECT_EQ(device->getVideoDriver().getScreenSize(), (Size{64, 48}));
  EXPECT_EQ(types, (std::vector{WindowStateChanged, WindowStateChanged, Exposed}));
}

TEST_F(InputRules, ClipsAndHitTestsAgreeAtEveryScale) {
  for (int dpi = 72; dpi <= 288; ++dpi) {
    post({.type = ScaleChanged, .scale = dpi / 96.0f});
    device->run();
    ASSERT_EQ(last.scale, dpi / 96.0f);
    for (int edge = -20; edge < 200; ++edge) {
      const Rect clip = device->toPixels({edge, 0, 7, 1});
      const auto hits = [&](int pixel) {
        const float x = device->toUnits({pixel, 0}).x;
        return x >= edge && x < edge + 7;
      };
      ASSERT_TRUE(!hits(clip.x - 1) && hits(clip.x) && hits(clip.x + clip.width - 1) && !hits(clip.x + clip.width))
          << edge << " at " << dpi;
    }
  }
}

TEST_F(InputRules, RefusesBadArguments) {
  EXPECT_TRUE(test::failsWith([&] { device->setCursorImage(Image({300, 2}), {0, 0}); }, {"300x2", "256"}));
  EXPECT_TRUE(test::failsWith([&] { device->setCursorImage(Image({4, 4}), {4, 0}); }, {"hotspot (4, 0)"}));
  EXPECT_TRUE(test::failsWith([&] { device->setFullscreenMode(DisplayMode{{7, 9}}); }, {"no mode of 7x9"}));
  EXPECT_TRUE(test::failsWith([] { createDevice({.headless = true, .nativeWindow = 1}); }, {"nativeWindow"}));
}

TEST(Scancodes, AreUsbUsagesAndComeFromLinuxAndPcCodes) {
  EXPECT_EQ(static_cast<int>(Scancode::Backslash), 0x31);
  EXPECT_EQ(static_cast<int>(Scancode::F24), 0x73);
  EXPECT_EQ(static_cast<int>(Scancode::RightSuper), 0xe7);
  EXPECT_EQ(scancodeFromEvdev(103), Scancode::Up);
  EXPECT_EQ(scancodeFromSet1(0xe048), Scancode::Up);
  EXPECT_EQ(scancodeFromSet1(0x48), Scancode::Keypad8);
  EXPECT_EQ(scancodeFromEvdev(9999), Scancode::Unknown);
  EXPECT_EQ(getUsKey(Scancode::Digit0), keyFromCharacter('0'));
  EXPECT_EQ(keyFromCharacter(']'), Key::RightBracket);
  for (int key = 1; key <= static_cast<int>(Key::Menu); ++key)
    EXPECT_NE(toString(static_cast<Key>(key)), "Unknown") << key;
}

TEST(FramePacer, FillsEachPeriodAndDoesNotCatchUp) {
  FramePacer pacer;
  EXPECT_EQ(pacer.getWait(10.0, 50.0f), 0.0);
  EXPECT_NEAR(pacer.getWait(10.005, 50.0f), 0.015, 1e-9);
  EXPECT_NEAR(pacer.getWait(10.022, 50.0f), 0.018, 1e-9);
  EXPECT_EQ(pacer.getWait(11.0, 50.0f), 0.0);
  EXPECT_NEAR(pacer.getWait(11.0, 0.0f), 1.0 / 60, 1e-6);
}

}  // namespace
}  // namespace marsh
