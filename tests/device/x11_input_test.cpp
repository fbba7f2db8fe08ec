// What the conformance suite cannot ask of every device.
#include <fcntl.h>
#include <gtest/gtest.h>
#include <linux/joystick.h>
#include <marshlight/device/input_state.h>
#include <marshlight/factory/create_device.h>
#include <marshlight/factory/port.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <clocale>
#include <filesystem>
#include <optional>

#include "common/x11/connection.h"
#include "corner_picture.h"
#include "desktop.h"
#include "scoped_variable.h"
#include "support/expect_error.h"
#include "support/scratch_folder.h"
#include "x11/x11_device.h"

namespace marsh {
namespace {

using test::runUntil;

struct X11Input : testing::Test {
  void open(const std::string& joystickFolder = "") {
    device = createPortDevice<X11Device>({.driver = DriverType::Null, .size = {200, 100}}, joystickFolder);
    device->addEventReceiver([this](const Event& event) {
      events.push_back(event);
      return false;
    });
    desktop.act({"windowfocus", "--sync", "WINDOW"});
  }

  /// Takes the first event of a type, and forgets those before it.
  Event await(EventType type) {
    const auto find = [&] { return std::ranges::find(events, type, &Event::type); };
    if (!runUntil(*device, [&] { return find() != events.end(); })) throw Error("the event did not come");
    Event event = *find();
    events.erase(events.begin(), find() + 1);
    return event;
  }

  test::Desktop desktop;
  Ref<Device> device;
  std::vector<Event> events;
};

TEST_F(X11Input, OtherLayoutsNameTheKeysOfOneWithNoLatinLettersAndTheLocaleStays) {
  open();
  const std::string locale = std::setlocale(LC_ALL, nullptr);
  device->startTextInput();
  EXPECT_EQ(std::setlocale(LC_ALL, nullptr), locale);
  ASSERT_EQ(test::Process({"setxkbmap", "ru,us"}).wait(), 0);
  desktop.act({"key", "24"});
  EXPECT_EQ(await(EventType::KeyDown).key, Key::Q);
  EXPECT_EQ(await(EventType::TextInput).text, "й");
}

TEST_F(X11Input, TypesWithoutTheInputMethodThatIsNamed) {
  const test::ScopedVariable modifiers("XMODIFIERS", "@im=absent");
  open();
  device->startTextInput();
  desktop.act({"key", "a"});
  EXPECT_EQ(await(EventType::TextInput).text, "a");
}

/// A Korean desktop with uim as its XIM server, and a program that never calls setlocale.
struct X11InputMethod : X11Input {
  using Lines = std::vector<std::string>;

  void SetUp() override {
    if (!std::filesystem::exists("/usr/bin/uim-xim") || !std::filesystem::exists("/usr/share/uim/byeoru.scm"))
      GTEST_SKIP() << "uim-xim and uim-byeoru are not installed";
    // uim serves only installed locales that have a language. Any UTF-8 locale will do under that name.
    std::filesystem::create_directory_symlink("/usr/lib/locale/C.utf8", home / "ko_KR.UTF-8");
    server.emplace(
        test::Command{"env", "XDG_RUNTIME_DIR=" + home / "", "LIBUIM_VANILLA=2", "uim-xim", "--engine=byeoru"});
    x11::Connection x;
    ASSERT_TRUE(test::eventually([&] { return !x.getProperty(x.getRoot(), x.getAtom("XIM_SERVERS")).words.empty(); }));
    open();
    await(EventType::FocusGained);
    device->startTextInput();
    device->setTextInputRect({10, 10, 2, 16});
    // This turns Hangul on.
    desktop.act({"key", "shift+space"});
    await(EventType::KeyUp);
  }

  void TearDown() override { device = nullptr; }

  /// Presses keys, and takes the presses and the text up to the line `last`. A bar is a composition's caret.
  Lines type(test::Command keys, const std::string& last) {
    keys.insert(keys.begin(), "key");
    desktop.act(keys);
    return collect(last);
  }

  Lines collect(const std::string& last) {
    Lines lines;
    runUntil(*device, [&] {
      for (Event& event : std::exchange(events, {})) {
        if (event.type == EventType::KeyDown) lines.emplace_back(event.key == Key::Enter ? "Enter" : "another key");
        if (event.type == EventType::TextInput) lines.push_back("text " + event.text);
        if (event.type == EventType::TextComposition) lines.push_back(event.text.insert(event.caret, "|"));
      }
      return std::ranges::find(lines, last) != lines.end();
    });
    return lines;
  }

  test::ScratchFolder home;
  test::ScopedVariable locales{"LOCPATH", (home / "").c_str()};
  test::ScopedVariable locale{"LC_ALL", "ko_KR.UTF-8"};
  test::ScopedVariable modifiers{"XMODIFIERS", "@im=uim"};
  std::optional<test::Process> server;
};

TEST_F(X11InputMethod, ComposesAndCommitsOnceAndKeepsTheKeysThatItUses) {
  EXPECT_STREQ(std::setlocale(LC_ALL, nullptr), "C");
  EXPECT_EQ(type({"g"}, "ㅎ|"), Lines{"ㅎ|"});
  EXPECT_EQ(type({"k"}, "하|"), Lines{"하|"});
  EXPECT_EQ(type({"s"}, "한|"), Lines{"한|"});
  EXPECT_EQ(type({"BackSpace"}, "하|"), Lines{"하|"});
  EXPECT_EQ(type({"f"}, "할|"), Lines{"할|"});
  // This method commits at Enter, and then hands the key back.
  EXPECT_EQ(type({"Return"}, "Enter"), (Lines{"|", "text 할", "Enter"}));
  EXPECT_TRUE(runUntil(*device, [&] { return !device->getInput().isKeyDown(Key::Enter); }));
}

TEST_F(X11InputMethod, GoesOnComposingWhileTheProgramMovesTheCaret) {
  device->addEventReceiver([this, x = 10](const Event& event) mutable {
    if (event.type == EventType::TextComposition || event.type == EventType::TextInput)
      device->setTextInputRect({++x, 10, 2, 16});
    return false;
  });
  ASSERT_EQ(type({"g"}, "ㅎ|"), Lines{"ㅎ|"});
  ASSERT_EQ(type({"k"}, "하|"), Lines{"하|"});
  ASSERT_EQ(type({"s"}, "한|"), Lines{"한|"});
  ASSERT_EQ(type({"r"}, "ㄱ|"), (Lines{"|", "text 한", "ㄱ|"}));
  ASSERT_EQ(type({"m"}, "그|"), Lines{"그|"});
}

TEST_F(X11InputMethod, StoppingTextInputDropsTheCompositionAndFreesTheKeys) {
  type({"g"}, "ㅎ|");
  device->stopTextInput();
  EXPECT_EQ(type({"k", "Return"}, "Enter"), (Lines{"|", "another key", "Enter"}));
  device->startTextInput();
  EXPECT_EQ(type({"r"}, "ㄱ|"), Lines{"ㄱ|"});
}

TEST_F(X11InputMethod, TypingGoesOnAfterTheServerEnds) {
  type({"g"}, "ㅎ|");
  server.reset();
  EXPECT_EQ(collect("|"), Lines{"|"});
  EXPECT_EQ(type({"a"}, "text a"), (Lines{"another key", "text a"}));
}

TEST_F(X11Input, FollowsTheDesktopsScale) {
  open();
  EXPECT_EQ(device->getScale(), 1.0f);
  ASSERT_EQ(test::Process({"sh", "-c", "echo 'Xft.dpi: 144' | xrdb -nocpp -merge"}).wait(), 0);
  EXPECT_EQ(await(EventType::ScaleChanged).scale, 1.5f);
  EXPECT_EQ(device->getWindowSize(), (Size{200, 100}));
}

TEST_F(X11Input, ASecondDeviceOnTheThreadReadsTheClipboard) {
  open();
  EXPECT_EQ(device->getClipboardText(), "");
  const std::string text(1'000'000, 'm');
  device->setClipboardText(text);
  EXPECT_TRUE(createDevice({.driver = DriverType::Null})->getClipboardText() == text);
  desktop.stopServer();
  EXPECT_EQ(device->getClipboardText(), "");
}

// A pipe stands in for the joystick. It has no map of its axes, so the 17th and 18th are a hat, as their numbers say.
TEST_F(X11Input, ReadsJoysticksAsTheyComeAndGo) {
  const test::ScratchFolder folder;
  open(folder / "");
  ASSERT_EQ(mkfifo((folder / "pipe").c_str(), 0600), 0);
  const int pipe = ::open((folder / "pipe").c_str(), O_RDWR | O_CLOEXEC);
  const auto send = [&](int type, int number, std::int16_t value) {
    const js_event change{0, value, static_cast<std::uint8_t>(type), static_cast<std::uint8_t>(number)};
    EXPECT_GT(write(pipe, &change, sizeof change), 0);
  };
  for (int button = 0; button < 3; ++button) send(JS_EVENT_INIT | JS_EVENT_BUTTON, button, 0);
  for (int axis = 0; axis < 18; ++axis) send(JS_EVENT_INIT | JS_EVENT_AXIS, axis, axis == 2 ? -32767 : 0);
  std::filesystem::rename(toDiskPath(folder / "pipe"), toDiskPath(folder / "js0"));
  EXPECT_EQ(await(EventType::JoystickConnected).layout, (JoystickLayout{.axes = 16, .buttons = 3, .hats = 1}));
  EXPECT_EQ(device->getInput().getJoysticks()[0].getAxis(2), -1.0f);

  EXPECT_TRUE(runUntil(*device, [&] { return !device->waitForEvents(0.0); }));
  send(JS_EVENT_BUTTON, 1, 1);
  send(JS_EVENT_AXIS, 17, -32767);
  EXPECT_TRUE(device->waitForEvents(60.0));
  EXPECT_EQ(await(EventType::JoystickButtonDown).index, 1);
  EXPECT_EQ(await(EventType::JoystickHatMoved).hat, glm::ivec2(0, -1));
  close(pipe);
  EXPECT_EQ(await(EventType::JoystickButtonUp).index, 1);
  await(EventType::JoystickDisconnected);
  EXPECT_TRUE(device->getInput().getJoysticks().empty());
}

TEST_F(X11Input, EmbeddedInAPlainXlibWindowItLeavesTheHostItsEvents) {
  x11::Connection host;
  const Window window =
      host.XCreateWindow(host.getDisplay(), host.getRoot(), 0, 0, 120, 80, 0, 0, InputOutput, nullptr, 0, nullptr);
  host.setBytes(window, host.getAtom("WM_CLASS"), host.getAtom("STRING"), "marshlight's host");
  host.XSelectInput(host.getDisplay(), window, ButtonPressMask);
  host.XMapWindow(host.getDisplay(), window);
  host.sync();
  device = createDevice({.driver = DriverType::OpenGL, .nativeWindow = window});
  test::drawCorner(device->getVideoDriver());
  EXPECT_TRUE(test::eventually([&] { return desktop.capture() == test::makeCornerImage({120, 80}); }));
  desktop.act({"mousemove", "5", "5", "click", "1"});
  EXPECT_TRUE(device->run());
  EXPECT_TRUE(host.waitForEvent(window, ButtonPress, 60.0));
  EXPECT_EQ(desktop.getProperty("WM_NAME"), "");
  device = nullptr;
  EXPECT_TRUE(desktop.hasWindow());

  host.XDestroyWindow(host.getDisplay(), window);
  host.sync();
  EXPECT_TRUE(test::failsWith([&] { createDevice({.nativeWindow = window}); }, {"no nativeWindow"}));
}

}  // namespace
}  // namespace marsh
