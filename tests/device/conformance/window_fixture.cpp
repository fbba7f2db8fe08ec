#include "window_fixture.h"

#include <algorithm>
#include <array>
#include <stdexcept>

namespace marsh::test {

WindowFixture::WindowFixture() : desktop([this] { runFrame(); }) {
  desktop.ask({"reset"});
}

void WindowFixture::open(CreationParameters parameters) {
  parameters.caption = testing::UnitTest::GetInstance()->current_test_info()->name();
  device = createDevice(parameters);
  device->addEventReceiver([this](const Event& event) {
    events.push_back(event);
    return false;
  });
  desktop.ask({"watch", parameters.caption});
  desktop.ask({"activate"});
  if (!runUntil([&] { return getInput().hasFocus(); })) throw std::runtime_error("the window gets no focus");
  events.clear();
}

void WindowFixture::runFrame() const {
  if (device && device->run()) onFrame();
}

bool WindowFixture::runUntil(const std::function<bool()>& condition) {
  return pollUntil([&] {
    runFrame();
    return condition();
  });
}

std::vector<Event> WindowFixture::eventsOf(EventType type) const {
  std::vector<Event> found = events;
  std::erase_if(found, [&](const Event& event) { return event.type != type; });
  return found;
}

Event WindowFixture::await(EventType type, std::size_t count) {
  if (runUntil([&] { return eventsOf(type).size() >= count; })) return eventsOf(type)[count - 1];
  std::string message = "too few events of type " + std::to_string(static_cast<int>(type)) + " among the types";
  for (const Event& event : events) message += ' ' + std::to_string(static_cast<int>(event.type));
  throw std::runtime_error(message);
}

Event WindowFixture::perform(const Words& arguments, EventType type, std::size_t count) {
  events.clear();
  desktop.act(arguments);
  return await(type, count);
}

void WindowFixture::pointAt(int x, int y) {
  desktop.point(x, y);
  EXPECT_TRUE(runUntil([&] { return getInput().getMousePosition() == glm::vec2(x, y); })) << x << ", " << y;
}

bool WindowFixture::reaches(WindowState state) {
  constexpr std::array kNames = {"normal", "minimized", "maximized", "fullscreen"};
  return runUntil([&] {
    return desktop.ask({"get_state"}) == kNames.at(static_cast<std::size_t>(state)) &&
           device->getWindowState() == state;
  });
}

}  // namespace marsh::test
