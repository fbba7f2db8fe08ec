#include "remote_desktop.h"

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <sstream>
#include <stdexcept>
#include <thread>

namespace marsh::test {
namespace {

glm::ivec2 takePair(std::string_view& bytes) {
  glm::ivec2 pair{0};
  std::memcpy(&pair.x, bytes.data(), sizeof pair.x);
  std::memcpy(&pair.y, bytes.data() + sizeof pair.x, sizeof pair.y);
  bytes.remove_prefix(sizeof pair);
  return pair;
}

Image takeImage(std::string_view bytes, bool hasAlpha) {
  const glm::ivec2 size = takePair(bytes);
  Image image({size.x, size.y});
  const auto* byte = reinterpret_cast<const std::uint8_t*>(bytes.data());
  for (Color& pixel : image.getPixels()) {
    pixel = {byte[2], byte[1], byte[0], hasAlpha ? byte[3] : std::uint8_t{255}};
    byte += 4;
  }
  return image;
}

bool pollFor(std::chrono::seconds patience, const std::function<bool()>& condition) {
  const auto deadline = std::chrono::steady_clock::now() + patience;
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  return true;
}

}  // namespace

bool pollUntil(const std::function<bool()>& condition) {
  return pollFor(std::chrono::seconds(15), condition);
}

RemoteDesktop::RemoteDesktop(std::function<void()> whileWaiting) : whileWaiting_(std::move(whileWaiting)) {
  const char* folder = std::getenv("MARSHLIGHT_DESKTOP");
  if (!folder) throw std::runtime_error("start this program through tests/device/conformance/desktop.py, or ctest");
  folder_ = folder;
}

std::string RemoteDesktop::ask(const Words& request) {
  const std::string draft = folder_ + "/request-draft";
  const std::string replyPath = folder_ + "/reply";
  {
    std::ofstream file(draft, std::ios::binary);
    for (const std::string& word : request) file << word << '\0';
  }
  std::rename(draft.c_str(), (folder_ + "/request").c_str());
  std::ifstream file;
  // Longer than the script's own patience, so that its reason arrives.
  const bool answered = pollFor(std::chrono::seconds(60), [&] {
    whileWaiting_();
    file.open(replyPath, std::ios::binary);
    return file.is_open();
  });
  if (!answered) throw std::runtime_error("the desktop does not answer " + request[0]);
  std::ostringstream contents;
  contents << file.rdbuf();
  file.close();
  std::remove(replyPath.c_str());
  const std::string reply = contents.str();
  if (!reply.starts_with('+')) throw std::runtime_error(reply);
  return reply.substr(1);
}

glm::ivec2 RemoteDesktop::askPair(const Words& request) {
  glm::ivec2 pair{0};
  std::istringstream(ask(request)) >> pair.x >> pair.y;
  return pair;
}

void RemoteDesktop::act(Words arguments) {
  arguments.insert(arguments.begin(), {"run", "xdotool"});
  ask(arguments);
}

void RemoteDesktop::point(int x, int y) {
  ask({"point", std::to_string(x), std::to_string(y)});
}

Image RemoteDesktop::capture() {
  return takeImage(ask({"capture"}), false);
}

CursorShot RemoteDesktop::captureCursor() {
  const std::string reply = ask({"capture_cursor"});
  std::string_view bytes = reply;
  const glm::ivec2 hotspot = takePair(bytes);
  return {hotspot, takeImage(bytes, true)};
}

}  // namespace marsh::test
