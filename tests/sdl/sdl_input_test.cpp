#include <SDL.h>
#include <gtest/gtest.h>
#include <marshlight/device/input_state.h>

#include "recorded_device.h"

namespace marsh {
namespace {

using enum EventType;

struct SdlInput : testing::Test {
  SdlInput() {
    first.take(FocusGained);
    windowId = SDL_GetWindowID(SDL_GetKeyboardFocus());
  }

  void touch(Uint32 type, SDL_TouchID screen, SDL_FingerID finger, float x, float y) const {
    SDL_Event event{};
    event.tfinger = {type, 0, screen, finger, x, y, 0.0f, 0.0f, 1.0f, windowId};
    SDL_PushEvent(&event);
  }

  test::Desktop desktop;
  test::RecordedDevice first;
  Uint32 windowId = 0;
};

TEST_F(SdlInput, AJoystickReachesEveryDeviceFromPluggingToUnplugging) {
  const int index = SDL_JoystickAttachVirtual(SDL_JOYSTICK_TYPE_UNKNOWN, 2, 3, 1);
  ASSERT_GE(index, 0) << SDL_GetError();
  const int id = SDL_JoystickGetDeviceInstanceID(index);
  while (first.take(JoystickConnected).id != id) continue;
  const Joystick& polled = first.device->getInput().getJoysticks().back();
  EXPECT_EQ(polled.getLayout(), (JoystickLayout{2, 3, 1}));
  EXPECT_EQ(polled.getName(), SDL_JoystickNameForIndex(index));

  SDL_Joystick* joystick = SDL_JoystickFromInstanceID(id);
  SDL_JoystickSetVirtualButton(joystick, 2, SDL_PRESSED);
  EXPECT_TRUE(first.device->waitForEvents(60.0));
  EXPECT_EQ(first.take(JoystickButtonDown).index, 2);
  SDL_JoystickSetVirtualAxis(joystick, 1, SDL_JOYSTICK_AXIS_MIN);
  SDL_JoystickSetVirtualHat(joystick, 0, SDL_HAT_RIGHTUP);
  EXPECT_EQ(first.take(JoystickHatMoved).hat, glm::ivec2(1, -1));
  EXPECT_EQ(polled.getAxis(1), -1.0f);
  EXPECT_EQ(polled.getAxis(0), 0.0f);

  test::RecordedDevice late;
  EXPECT_EQ(late.take(JoystickButtonDown).index, 2);
  EXPECT_EQ(late.take(JoystickAxisMoved).value, -1.0f);
  SDL_JoystickDetachVirtual(index);
  for (test::RecordedDevice* recorded : {&first, &late}) {
    EXPECT_EQ(recorded->take(JoystickButtonUp).index, 2);
    EXPECT_EQ(recorded->take(JoystickDisconnected).id, id);
  }
}

TEST_F(SdlInput, FingersKeepTheirIdsAndAreInPixels) {
  constexpr SDL_FingerID kFinger = SDL_FingerID{1} << 40;
  touch(SDL_FINGERDOWN, 7, kFinger, 0.25f, 0.5f);
  touch(SDL_FINGERDOWN, 8, kFinger, 0.5f, 0.25f);
  const Event one = first.take(TouchDown);
  const Event two = first.take(TouchDown);
  EXPECT_EQ(one.position, glm::vec2(50, 50));
  EXPECT_NE(one.id, two.id);

  touch(SDL_FINGERUP, 7, kFinger, 0.25f, 0.5f);
  touch(SDL_FINGERMOTION, 8, kFinger, 0.75f, 0.25f);
  EXPECT_EQ(first.take(TouchUp).id, one.id);
  const Event moved = first.take(TouchMoved);
  EXPECT_EQ(moved.id, two.id);
  EXPECT_EQ(moved.delta, glm::vec2(50, 0));
  EXPECT_EQ(first.device->getInput().getTouches().size(), 1U);
}

TEST_F(SdlInput, ACompositionHasItsCaretInBytesAndEndsWithItsText) {
  first.device->startTextInput();
  EXPECT_TRUE(SDL_IsTextInputActive());
  const std::string text = "おにびはよるのぬまでひかる";
  SDL_Event event{};
  event.editExt = {SDL_TEXTEDITING_EXT, 0, windowId, SDL_strdup(text.c_str()), 2, 0};
  SDL_PushEvent(&event);
  const Event composition = first.take(TextComposition);
  EXPECT_EQ(composition.text, text);
  EXPECT_EQ(composition.caret, 6);

  event.text = {SDL_TEXTINPUT, 0, windowId, "鬼火"};
  SDL_PushEvent(&event);
  EXPECT_EQ(first.take(TextInput).text, "鬼火");
  EXPECT_EQ(first.take(TextComposition).text, "");
  first.device->stopTextInput();
  EXPECT_FALSE(SDL_IsTextInputActive());
}

TEST_F(SdlInput, EachDeviceGetsItsOwnKeysAndTextWhicheverIsRunning) {
  first.device->startTextInput();
  test::RecordedDevice second;
  second.take(FocusGained);
  desktop.act({"key", "b"});
  EXPECT_EQ(second.take(KeyUp).key, Key::B);

  desktop.act({"windowfocus", "--sync", std::to_string(first.device->getNativeWindow()), "key", "a"});
  second.take(FocusLost);
  EXPECT_EQ(first.take(KeyUp).key, Key::A);
  EXPECT_EQ(first.take(TextInput).text, "a");
  second.device->run();
  EXPECT_EQ(std::ranges::count(second.events, KeyUp, &Event::type), 0);

  second.device = nullptr;
  desktop.act({"key", "c"});
  EXPECT_EQ(first.take(KeyUp).key, Key::C);
}

}  // namespace
}  // namespace marsh
