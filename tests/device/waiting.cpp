#include <chrono>
#include <thread>

#include "desktop.h"

namespace marsh::test {

bool eventually(const std::function<bool()>& condition) {
  for (int attempt = 0; attempt < 4000; ++attempt) {
    if (condition()) return true;
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
  return false;
}

bool runUntil(Device& device, const std::function<bool()>& condition) {
  return eventually([&] {
    device.run();
    return condition();
  });
}

}  // namespace marsh::test
