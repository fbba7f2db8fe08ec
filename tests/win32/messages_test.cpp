// Messages that Windows sends and Wine does not, in the order in which Windows sends them.
#include <gtest/gtest.h>
#include <marshlight/device/keyboard.h>
#include <marshlight/factory/port.h>

#include <algorithm>

#include "support/expect_error.h"
#include "win32/message_window.h"
#include "win32/win32_device.h"

#include <imm.h>

namespace marsh::win32 {
namespace {

/// Stays off the screen, so that it takes no other test's focus.
class HiddenDevice : public Win32Device {
 public:
  using Win32Device::Win32Device;

 private:
  void showWindow() override {}
};

class Win32Messages : public testing::Test {
 protected:
  Win32Messages() {
    device->addEventReceiver([this](const Event& event) {
      events.push_back(event);
      return false;
    });
  }

  static LPARAM describeKey(unsigned set1) { return MAKELPARAM(1, LOBYTE(set1) | (set1 > 0xff ? KF_EXTENDED : 0)); }
  void sendKey(UINT id, UINT virtualKey, unsigned set1) const {
    SendMessageW(window, id, virtualKey, describeKey(set1));
  }

  static void setKeysDown(std::initializer_list<int> virtualKeys) {
    BYTE state[256] = {};
    for (const int key : virtualKeys) state[key] = 0x80;
    SetKeyboardState(state);
  }

  /// Runs the device, and describes the key and text events since the last call.
  std::string run() {
    device->run();
    std::string told;
    for (const Event& event : std::exchange(events, {})) {
      if (event.type == EventType::TextInput) told += event.text;
      if (event.type != EventType::KeyDown && event.type != EventType::KeyUp) continue;
      told += event.type == EventType::KeyDown ? "+" : "-";
      if (event.modifiers.control) told += "^";
      told += toString(event.scancode);
    }
    return told;
  }

  std::vector<Event> events;
  Ref<Device> device = createPortDevice<HiddenDevice>({.driver = DriverType::Null, .size = {200, 100}});
  HWND window = toPointer<HWND>(device->getNativeWindow());
};

TEST_F(Win32Messages, AltGrIsNotControl) {
  run();
  // The two have one time, which is the queue's to give. So both wait there, and are taken again if a tick parts them.
  MSG control{};
  MSG alt{};
  do {
    PeekMessageW(&alt, window, WM_KEYFIRST, WM_KEYLAST, PM_REMOVE);
    PostMessageW(window, WM_KEYDOWN, VK_CONTROL, describeKey(0x1d));
    PostMessageW(window, WM_KEYDOWN, VK_MENU, describeKey(0xe038));
    PeekMessageW(&control, window, WM_KEYFIRST, WM_KEYLAST, PM_REMOVE);
    PeekMessageW(&alt, window, WM_KEYFIRST, WM_KEYLAST, PM_NOREMOVE);
  } while (control.time != alt.time);
  DispatchMessageW(&control);
  EXPECT_EQ(run(), "+RightAlt");

  setKeysDown({VK_CONTROL, VK_LCONTROL, VK_MENU, VK_RMENU});
  sendKey(WM_KEYDOWN, 'Q', 0x10);
  setKeysDown({});
  sendKey(WM_KEYUP, VK_CONTROL, 0x1d);
  sendKey(WM_KEYUP, VK_MENU, 0xe038);
  sendKey(WM_KEYDOWN, VK_CONTROL, 0x1d);
  EXPECT_EQ(run(), "+Q-RightAlt+LeftControl");
}

TEST_F(Win32Messages, BothShiftsAreReleasedThoughWindowsTellsOfOne) {
  setKeysDown({VK_LSHIFT, VK_RSHIFT});
  sendKey(WM_KEYDOWN, VK_SHIFT, 0x2a);
  sendKey(WM_KEYDOWN, VK_SHIFT, 0x36);
  EXPECT_EQ(run(), "+LeftShift+RightShift");
  setKeysDown({});
  sendKey(WM_KEYUP, VK_SHIFT, 0x36);
  EXPECT_EQ(run(), "-RightShift-LeftShift");
}

TEST_F(Win32Messages, PrintScreenIsPressedThoughWindowsTellsOnlyOfItsRelease) {
  sendKey(WM_KEYUP, VK_SNAPSHOT, 0xe037);
  EXPECT_EQ(run(), "+PrintScreen-PrintScreen");
}

TEST_F(Win32Messages, AKeyWithNoScancodeGetsItsPlace) {
  sendKey(WM_KEYDOWN, VK_ESCAPE, 0);
  EXPECT_EQ(run(), "+Escape");
}

TEST_F(Win32Messages, SurrogatesArePairedAndLoneOnesDropped) {
  device->startTextInput();
  for (const WPARAM unit : {0xd83d, 0xdc22, 0xd83d, 0x61, 0xdc22, 0xe9}) SendMessageW(window, WM_CHAR, unit, 0);
  EXPECT_EQ(run(), "🐢aé");
}

TEST_F(Win32Messages, AnInputMethodComposesAndThenCommits) {
  device->startTextInput();
  SetFocus(window);
  HIMC context = ImmGetContext(window);
  ASSERT_NE(context, nullptr);
  wchar_t text[] = L"にほん";
  ASSERT_TRUE(ImmSetCompositionStringW(context, SCS_SETSTR, text, sizeof text - sizeof(wchar_t), nullptr, 0));
  device->run();
  ASSERT_FALSE(events.empty());
  EXPECT_EQ(events.back().type, EventType::TextComposition);
  EXPECT_EQ(events.back().text, "にほん");
  EXPECT_EQ(run(), "");

  ImmNotifyIME(context, NI_COMPOSITIONSTR, CPS_COMPLETE, 0);
  EXPECT_EQ(run(), "にほん");
  ImmReleaseContext(window, context);
}

TEST_F(Win32Messages, WhatHappensInTheSizeLoopWaitsForRun) {
  sendKey(WM_KEYDOWN, 'W', 0x11);
  EXPECT_EQ(run(), "+W");
  SendMessageW(window, WM_ENTERSIZEMOVE, 0, 0);
  device->setWindowSize({300, 150});
  SendMessageW(window, WM_EXITSIZEMOVE, 0, 0);
  EXPECT_TRUE(events.empty());
  EXPECT_EQ(run(), "-W");
  EXPECT_TRUE(device->getWindowSize() == (Size{300, 150}));
}

TEST_F(Win32Messages, LosingTheCaptureEndsADrag) {
  SendMessageW(window, WM_RBUTTONDOWN, MK_RBUTTON, MAKELPARAM(5, 6));
  EXPECT_EQ(GetCapture(), window);
  ReleaseCapture();
  device->run();
  EXPECT_EQ(std::ranges::count(events, EventType::MouseUp, &Event::type), 1);
}

TEST_F(Win32Messages, AReceiversExceptionLeavesRunAndLosesNoLaterEvent) {
  const ReceiverId thrower = device->addEventReceiver([](const Event& event) -> bool {
    if (event.type == EventType::KeyDown) throw Error("from a receiver");
    return false;
  });
  PostMessageW(window, WM_KEYDOWN, VK_F1, describeKey(0x3b));
  PostMessageW(window, WM_KEYDOWN, VK_F2, describeKey(0x3c));
  EXPECT_TRUE(test::failsWith([&] { device->run(); }, {"from a receiver"}));
  device->removeEventReceiver(thrower);
  EXPECT_EQ(run(), "+F1+F2");
}

TEST_F(Win32Messages, AnotherDevicesLoopDeliversNothingOfThisOnes) {
  const auto other = createPortDevice<HiddenDevice>({.driver = DriverType::Null});
  PostMessageW(window, WM_KEYDOWN, VK_F1, describeKey(0x3b));
  other->run();
  EXPECT_TRUE(events.empty());
  EXPECT_TRUE(device->waitForEvents(0.0));
  EXPECT_EQ(run(), "+F1");
}

TEST_F(Win32Messages, ADestroyedWindowClosesTheDevice) {
  DestroyWindow(window);
  EXPECT_FALSE(device->run());
}

TEST(MessageWindow, KeepsAnExceptionFromPassingThroughWindows) {
  MessageWindow window(WS_POPUP);
  window.setHandler([](const Message&) -> Answer { throw Error("from the handler"); });
  SendMessageW(window.get(), WM_APP, 0, 0);
  EXPECT_TRUE(test::failsWith([&] { window.rethrow(); }, {"from the handler"}));
  EXPECT_NO_THROW(window.rethrow());
}

}  // namespace
}  // namespace marsh::win32
