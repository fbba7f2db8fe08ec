#include <gtest/gtest.h>
#include <marshlight/factory/create_device.h>

#include <vector>

#include "desktop.h"

namespace marsh {
namespace {

struct X11Input : testing::Test {
  X11Input() {
    desktop.act({"windowmove", "WINDOW", "50", "40", "windowfocus", "--sync", "WINDOW"});
    device->run();
    device->addEventReceiver([this](const Event& event) {
      if (event.type != EventType::Exposed) events.push_back(event);
      return true;
    });
  }

  /// Does what xdotool's `arguments` say, and gathers the events up to one of the type `last`.
  void perform(const test::Command& arguments, EventType last) {
    events.clear();
    desktop.act(arguments);
    EXPECT_TRUE(test::runUntil(*device, [&] { return !events.empty() && events.back().type == last; }));
  }

  Key tap(const char* key) {
    perform({"key", key}, EventType::KeyUp);
    return events.at(0).key;
  }

  test::Desktop desktop;
  Ref<Device> device = createDevice({.driver = DriverType::Null, .size = {200, 100}});
  std::vector<Event> events;
};

TEST_F(X11Input, GivesThePointerFromTheTopLeftEvenOutsideDuringADrag) {
  perform({"mousemove", "80", "60"}, EventType::MouseMoved);
  EXPECT_EQ(events.back().position, glm::vec2(30, 20));
  perform({"mousedown", "1", "mousemove", "10", "300", "mouseup", "1"}, EventType::MouseUp);
  EXPECT_EQ(events.front().type, EventType::MouseDown);
  EXPECT_EQ(events.front().position, glm::vec2(30, 20));
  EXPECT_EQ(events.back().position, glm::vec2(-40, 260));
}

TEST_F(X11Input, NamesButtonsAndWheelDirections) {
  perform({"mousemove", "80", "60"}, EventType::MouseMoved);
  for (const auto& [number, button] :
       {std::pair{"1", MouseButton::Left}, {"2", MouseButton::Middle}, {"3", MouseButton::Right}}) {
    perform({"click", "8", "click", number}, EventType::MouseUp);
    ASSERT_EQ(events.size(), 2U);
    EXPECT_EQ(events[0].button, button);
    EXPECT_EQ(events[1].button, button);
  }
  for (const auto& [number, wheel] : {std::pair{"4", glm::vec2(0, 1)}, {"5", {0, -1}}, {"6", {-1, 0}}, {"7", {1, 0}}}) {
    perform({"click", number}, EventType::MouseWheel);
    ASSERT_EQ(events.size(), 1U);
    EXPECT_EQ(events[0].wheel, wheel);
  }
}

TEST_F(X11Input, NamesKeys) {
  for (const auto& [name, key] : {std::pair{"a", Key::A},
                                  {"z", Key::Z},
                                  {"9", Key::Digit9},
                                  {"F12", Key::F12},
                                  {"Escape", Key::Escape},
                                  {"Left", Key::Left},
                                  {"equal", Key::Equals},
                                  {"KP_Home", Key::Keypad7},
                                  {"XF86AudioPlay", Key::Unknown}}) {
    EXPECT_EQ(tap(name), key) << name;
  }
}

TEST_F(X11Input, ModifiersAreReportedAndDoNotRenameAKey) {
  perform({"keydown", "ctrl+shift", "key", "1"}, EventType::KeyUp);
  ASSERT_EQ(events.size(), 4U);
  EXPECT_EQ(events[0].key, Key::LeftControl);
  EXPECT_EQ(events[2].key, Key::Digit1);
  EXPECT_EQ(events[2].modifiers, (KeyModifiers{.shift = true, .control = true}));
}

TEST_F(X11Input, KeysFollowTheLayout) {
  // The keys are given by X keycode: 24 is Q on a US keyboard, and 13 is 4.
  EXPECT_EQ(tap("24"), Key::Q);
  ASSERT_EQ(test::Process({"setxkbmap", "fr"}).wait(), 0);
  EXPECT_EQ(tap("24"), Key::A);
  EXPECT_EQ(tap("13"), Key::Digit4);
  ASSERT_EQ(test::Process({"setxkbmap", "ru,us"}).wait(), 0);
  EXPECT_EQ(tap("24"), Key::Q);
}

TEST_F(X11Input, AHeldKeyGivesOnePressThenRepeatsThenOneRelease) {
  desktop.act({"keydown", "w"});
  ASSERT_TRUE(test::runUntil(*device, [&] { return events.size() >= 3; }));
  desktop.act({"keyup", "w"});
  ASSERT_TRUE(test::runUntil(*device, [&] { return events.back().type == EventType::KeyUp; }));
  for (std::size_t index = 0; index + 1 < events.size(); ++index) {
    EXPECT_EQ(events[index].type, EventType::KeyDown);
    EXPECT_EQ(events[index].key, Key::W);
    EXPECT_EQ(events[index].repeat, index > 0);
  }
}

TEST_F(X11Input, LosingFocusReleasesHeldKeys) {
  perform({"keydown", "w"}, EventType::KeyDown);
  perform({"windowunmap", "WINDOW"}, EventType::KeyUp);
  EXPECT_EQ(events.back().key, Key::W);
}

}  // namespace
}  // namespace marsh
