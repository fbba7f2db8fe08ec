#include <gtest/gtest.h>
#include <marshlight/factory/port.h>
#include <marshlight/marshlight.h>

#include <limits>
#include <string>
#include <type_traits>

#include "support/expect_error.h"

namespace marsh {
namespace {

constexpr double kForever = std::numeric_limits<double>::infinity();

struct DeviceTest : testing::Test {
  /// Adds a receiver that appends `name` to `calls`, runs `action` and lets the event pass.
  ReceiverId listen(char name, const std::function<void()>& action = [] {}) {
    return device->addEventReceiver([this, name, action](const Event&) {
      action();
      calls += name;
      return false;
    });
  }

  Ref<Device> device = createDevice({.driver = DriverType::Null, .size = {64, 48}, .headless = true});
  std::string calls;
};

TEST_F(DeviceTest, RunsUntilItIsClosed) {
  EXPECT_TRUE(device->isHeadless());
  EXPECT_TRUE(device->run());
  device->closeDevice();
  EXPECT_FALSE(device->run());
  EXPECT_FALSE(device->run());
}

TEST_F(DeviceTest, EachRunTicksTheTimerOnce) {
  device->getTimer().setFixedStep(0.5);
  for (int frame = 0; frame < 4; ++frame) device->run();
  EXPECT_EQ(device->getTimer().getTime(), 1.5);
}

TEST_F(DeviceTest, AReceiverCanVetoClosing) {
  const ReceiverId veto = device->addEventReceiver([](const Event&) { return true; });
  EXPECT_TRUE(device->postEvent({.type = EventType::CloseRequested}));
  EXPECT_TRUE(device->run());
  EXPECT_TRUE(device->removeEventReceiver(veto));
  EXPECT_FALSE(device->removeEventReceiver(veto));
  EXPECT_FALSE(device->postEvent({.type = EventType::CloseRequested}));
  EXPECT_FALSE(device->run());
}

TEST_F(DeviceTest, ReceiversComeBeforeTheScene) {
  const auto camera = device->getSceneManager().addOrbitCamera();
  const float distance = camera->getDistance();
  const Event wheel{.type = EventType::MouseWheel, .wheel = {0, 1}};
  listen('a');
  const ReceiverId consumer = device->addEventReceiver([](const Event&) { return true; });
  listen('b');
  EXPECT_TRUE(device->postEvent(wheel));
  EXPECT_EQ(camera->getDistance(), distance);
  device->removeEventReceiver(consumer);
  EXPECT_TRUE(device->postEvent(wheel));
  EXPECT_LT(camera->getDistance(), distance);
  EXPECT_EQ(calls, "aab");
}

TEST_F(DeviceTest, AReceiverMayRemoveAndAddReceivers) {
  ReceiverId first = 0;
  ReceiverId second = 0;
  first = listen('a', [&] {
    device->removeEventReceiver(first);
    device->removeEventReceiver(second);
    listen('d');
  });
  second = listen('b');
  listen('c');
  device->postEvent({});
  EXPECT_EQ(calls, "ac");
  device->postEvent({});
  EXPECT_EQ(calls, "accd");
}

TEST_F(DeviceTest, AReceiverMayPostAndThrow) {
  device->addEventReceiver([&](const Event& event) {
    if (event.type == EventType::KeyDown) device->postEvent({.type = EventType::KeyUp});
    if (event.type == EventType::MouseDown) throw Error("from the receiver");
    return false;
  });
  listen('a');
  EXPECT_TRUE(test::failsWith([&] { device->postEvent({.type = EventType::MouseDown}); }, {"from the receiver"}));
  device->postEvent({.type = EventType::KeyDown});
  EXPECT_EQ(calls, "aa");
}

TEST_F(DeviceTest, AReceiverMayDropTheDevice) {
  listen('a', [&] { device = nullptr; });
  listen('b');
  device->setWindowSize({10, 10});
  EXPECT_TRUE(device->run());
  EXPECT_EQ(calls, "ab");
}

TEST_F(DeviceTest, RunAppliesTheLastSizeAndThenAnnouncesIt) {
  device->addEventReceiver([&](const Event& event) {
    EXPECT_EQ(event.type, EventType::Resized);
    EXPECT_EQ(event.size, (Size{20, 30}));
    EXPECT_EQ(device->getVideoDriver().getScreenSize(), event.size);
    return false;
  });
  listen('a');
  device->setWindowSize({10, 10});
  device->setWindowSize({20, 30});
  EXPECT_EQ(device->getVideoDriver().getScreenSize(), (Size{64, 48}));
  device->run();
  device->run();
  EXPECT_EQ(calls, "a");
}

TEST_F(DeviceTest, WaitsOnlyWhileRunHasNothingToDo) {
  EXPECT_FALSE(device->waitForEvents(0.001));
  device->setWindowSize({10, 10});
  EXPECT_TRUE(device->waitForEvents(kForever));
  device->run();
  EXPECT_FALSE(device->waitForEvents(0.0));
  device->closeDevice();
  EXPECT_TRUE(device->waitForEvents(kForever));
}

TEST_F(DeviceTest, RefusesBadArguments) {
  EXPECT_TRUE(test::failsWith([&] { device->addEventReceiver({}); }, {"addEventReceiver", "empty"}));
  EXPECT_TRUE(test::failsWith([&] { device->setWindowSize({0, 5}); }, {"setWindowSize", "0x5"}));
  EXPECT_TRUE(test::failsWith([&] { device->sleep(-1.0); }, {"sleep", "-1"}));
  EXPECT_TRUE(test::failsWith([&] { device->waitForEvents(kForever - kForever); }, {"waitForEvents", "nan"}));
}

/// A port made from public headers alone, which writes down what happens to it.
class RecordingPort : public DeviceStub {
 public:
  RecordingPort(const CreationParameters& parameters, std::string* history)
      : DeviceStub(parameters), history_(history) {
    *history_ += "open ";
    postEvent({.type = EventType::Exposed});
    notifyResized({8, 6});
  }
  ~RecordingPort() override { *history_ += "close"; }

  std::unique_ptr<GlContext> createGlContext() override { throw Error("this port has no GL"); }
  std::unique_ptr<PixelPresenter> createPixelPresenter() override { return std::make_unique<Presenter>(history_); }
  using DeviceStub::notifyResized;

 private:
  struct Presenter : PixelPresenter {
    explicit Presenter(std::string* log) : history(log) {}
    ~Presenter() override { *history += "stop "; }
    void present(std::span<const std::uint32_t> pixels, Size) override {
      *history += std::to_string(pixels.size()) + " ";
    }
    std::string* history;
  };

  void pumpEvents() override {}
  bool waitForPlatformEvents(double) override { return false; }
  void showWindow() override { *history_ += "show "; }
  void applyCaption(const std::string& caption) override { *history_ += caption + " "; }
  void requestSize(Size) override {}

  std::string* history_;
};

static_assert(std::is_abstract_v<RecordingPort>, "only createPortDevice may make a port");

TEST(Port, HasItsDriverOnlyWhileItsWindowIsOpen) {
  std::string history;
  createPortDevice<RecordingPort>({}, &history)->setWindowCaption("title");
  EXPECT_EQ(history, "open show title stop close");
}

TEST(Port, ShowsNoWindowIfTheDriverFails) {
  std::string history;
  EXPECT_TRUE(test::failsWith([&] { createPortDevice<RecordingPort>({.driver = DriverType::OpenGL}, &history); },
                              {"opengl", "this port has no GL"}));
  EXPECT_EQ(history, "open close");
}

TEST(Port, PresentsNothingWhileItsWindowIsEmpty) {
  std::string history;
  const auto port = createPortDevice<RecordingPort>({}, &history);
  for (const Size next : {Size{0, 0}, Size{2, 2}, Size{2, 2}}) {
    port->run();
    port->getVideoDriver().beginScene();
    port->getVideoDriver().endScene();
    port->notifyResized(next);
  }
  EXPECT_EQ(history, "open show 48 4 ");
}

}  // namespace
}  // namespace marsh
