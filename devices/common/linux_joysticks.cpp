#include "common/linux_joysticks.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/epoll.h>
#include <sys/inotify.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <memory>
#include <numeric>
#include <utility>

namespace marsh {

LinuxJoysticks::File::~File() {
  if (number_ >= 0) close(number_);
}

LinuxJoysticks::LinuxJoysticks(std::string folder)
    : folder_(std::move(folder)),
      readiness_(epoll_create1(EPOLL_CLOEXEC)),
      folderChanges_(inotify_init1(IN_NONBLOCK | IN_CLOEXEC)) {
  // A new file can be opened only once udev has set its permissions.
  inotify_add_watch(folderChanges_.get(), folder_.c_str(), IN_CREATE | IN_ATTRIB | IN_MOVED_TO);
  watch(folderChanges_.get());
  scan();
}

void LinuxJoysticks::watch(int file) const {
  epoll_event interest{.events = EPOLLIN, .data = {}};
  epoll_ctl(readiness_.get(), EPOLL_CTL_ADD, file, &interest);
}

void LinuxJoysticks::scan() {
  const std::unique_ptr<DIR, int (*)(DIR*)> folder(opendir(folder_.c_str()), closedir);
  if (!folder) return;
  std::vector<std::string> names;
  while (const dirent* entry = readdir(folder.get())) names.emplace_back(entry->d_name);
  std::ranges::sort(names);
  for (const std::string& name : names) {
    if (!name.starts_with("js") || std::ranges::count(sticks_, name, &Stick::name) > 0) continue;
    const int file = openat(dirfd(folder.get()), name.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (file < 0) continue;
    sticks_.emplace_back(name, file, ++lastId_);
    watch(file);
  }
}

void LinuxJoysticks::pump(Device& device) {
  epoll_event ready{};
  if (epoll_wait(readiness_.get(), &ready, 1, 0) <= 0) return;
  for (auto stick = sticks_.begin(); stick != sticks_.end();) {
    if (read(*stick, device)) {
      ++stick;
      continue;
    }
    device.postEvent({.type = EventType::JoystickDisconnected, .id = stick->id});
    stick = sticks_.erase(stick);
  }
  // After the removals, since a new joystick may have the name of one that has gone.
  std::array<char, 4096> notes{};
  if (::read(folderChanges_.get(), notes.data(), notes.size()) > 0) scan();
}

bool LinuxJoysticks::read(Stick& stick, Device& device) {
  // Room for the first read, which has the state of every control.
  changes_.resize(ABS_CNT + KEY_CNT);
  const ssize_t bytes = ::read(stick.file.get(), changes_.data(), changes_.size() * sizeof(js_event));
  if (bytes <= 0) return bytes < 0 && (errno == EAGAIN || errno == EINTR);
  changes_.resize(bytes / sizeof(js_event));
  if (!std::exchange(stick.announced, true)) announce(stick, device);
  for (const js_event& change : changes_) post(stick, change, device);
  return true;
}

void LinuxJoysticks::announce(Stick& stick, Device& device) const {
  std::array<char, 256> name{};
  std::array<std::uint8_t, ABS_CNT> codes{};
  std::iota(codes.begin(), codes.end(), 0);
  ioctl(stick.file.get(), JSIOCGNAME(name.size() - 1), name.data());
  ioctl(stick.file.get(), JSIOCGAXMAP, codes.data());

  JoystickLayout layout;
  int lastHat = -1;
  for (const js_event& change : changes_) {
    if (change.type == (JS_EVENT_INIT | JS_EVENT_BUTTON)) layout.buttons = std::max(layout.buttons, change.number + 1);
    if (change.type != (JS_EVENT_INIT | JS_EVENT_AXIS) || change.number != stick.axes.size() ||
        change.number >= codes.size()) {
      continue;
    }
    const int code = codes[change.number];
    if (code < ABS_HAT0X || code > ABS_HAT3Y) {
      stick.axes.push_back({.index = layout.axes++});
      continue;
    }
    if (std::exchange(lastHat, code / 2) != code / 2) ++layout.hats;
    stick.axes.push_back({.index = layout.hats - 1, .isHat = true, .direction = code % 2});
  }
  stick.hats.assign(layout.hats, glm::ivec2(0));
  device.postEvent({.type = EventType::JoystickConnected,
                    .text = name[0] != 0 ? name.data() : stick.name,
                    .id = stick.id,
                    .layout = layout});
}

void LinuxJoysticks::post(Stick& stick, const js_event& change, Device& device) {
  constexpr float kFullTravel = 32767.0f;
  if (change.type & JS_EVENT_BUTTON) {
    device.postEvent({.type = change.value != 0 ? EventType::JoystickButtonDown : EventType::JoystickButtonUp,
                      .id = stick.id,
                      .index = change.number});
  }
  if (!(change.type & JS_EVENT_AXIS) || change.number >= stick.axes.size()) return;
  const Axis axis = stick.axes[change.number];
  Event event{.type = EventType::JoystickAxisMoved, .id = stick.id, .index = axis.index};
  if (axis.isHat) {
    stick.hats[axis.index][axis.direction] = change.value / (1 << 14);
    event.type = EventType::JoystickHatMoved;
    event.hat = stick.hats[axis.index];
  } else {
    event.value = change.value / kFullTravel;
  }
  device.postEvent(event);
}

}  // namespace marsh
