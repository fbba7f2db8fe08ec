#include <marshlight/assets/image_io.h>
#include <marshlight/device/device.h>
#include <marshlight/factory/create_device.h>
#include <marshlight/scene/orbit_camera.h>
#include <marshlight/scene/scene_manager.h>
#include <marshlight/video/video_driver.h>

#include <glm/matrix.hpp>
#include <glm/trigonometric.hpp>

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmath>
#include <cstdlib>

#include "bench/race.h"
#include "core/fail.h"
#include "support/scratch_folder.h"

namespace marsh::bench {
namespace {

using CommandLine = std::vector<std::string>;

constexpr Color kThumbnailBackground = Color::fromRgb(0x2b2f36);

/// False if the program is absent or fails. What it prints on standard output is dropped.
bool runToEnd(CommandLine command) {
  std::vector<char*> words(command.size() + 1);
  for (std::size_t index = 0; index < command.size(); ++index) words[index] = command[index].data();
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
  pid_t child = 0;
  const int error = posix_spawnp(&child, words[0], &actions, nullptr, words.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  int status = 0;
  return error == 0 && waitpid(child, &status, 0) == child && status == 0;
}

/// Starts a program anew for each frame.
class ProcessContender : public Contender {
 public:
  /// `command` ends with the flag that takes the output's name.
  ProcessContender(std::string name, CommandLine command) : Contender(std::move(name)), command_(std::move(command)) {
    command_.push_back(folder_ / "thumbnail.png");
  }

  void run(int /*frame*/) override {
    std::filesystem::remove(toDiskPath(command_.back()));
    if (!runToEnd(command_)) fail("thumbnail: {} failed", getName());
  }

  Outcome readOutcome() override { return loadImage(FileSystem(), command_.back()); }
  [[nodiscard]] bool isSlow() const override { return true; }
  [[nodiscard]] bool hasOwnLighting() const override { return command_.front() != MARSHLIGHT_TOOL; }

 private:
  test::ScratchFolder folder_;
  CommandLine command_;
};

CommandLine describeToolRun(const char* driver, Size size, const Settings& settings) {
  return {MARSHLIGHT_TOOL,
          "render",
          settings.model,
          fmt::format("--driver={}", driver),
          fmt::format("--size={}x{}", size.width, size.height),
          fmt::format("--background={:02x}{:02x}{:02x}", kThumbnailBackground.r, kThumbnailBackground.g,
                      kThumbnailBackground.b),
          fmt::format("--threads={}", settings.threads),
          fmt::format("--simd={}", toString(settings.simd)),
          "-o"};
}

/// With the camera that our tool chooses. F3D's only image-based light is --hdri, which it filters at every start, so
/// it keeps its own lights, which cost it far less.
CommandLine describeF3dRun(Size size, const std::string& model) {
  const Ref<Device> device = createDevice({.driver = DriverType::Null, .size = size, .headless = true});
  SceneManager& scene = device->getSceneManager();
  scene.addModel(model);
  const Ref<OrbitCamera> camera = scene.addOrbitCamera();
  device->getVideoDriver().beginScene();
  scene.drawAll();
  device->getVideoDriver().endScene();

  const auto flag = [](std::string_view name, const glm::vec3& value) {
    return fmt::format("--{}={},{},{}", name, value.x, value.y, value.z);
  };
  return {"f3d",
          model,
          "--dry-run",
          "--fxaa",
          fmt::format("--resolution={},{}", size.width, size.height),
          flag("bg-color", glm::vec3(kThumbnailBackground.r, kThumbnailBackground.g, kThumbnailBackground.b) / 255.0f),
          flag("camera-position", glm::vec3(glm::inverse(camera->getViewMatrix())[3])),
          flag("camera-focal-point", camera->getTarget()),
          flag("camera-view-up", {0.0f, 1.0f, 0.0f}),
          fmt::format("--camera-view-angle={}",
                      glm::degrees(2.0f * std::atan(1.0f / camera->getProjectionMatrix(size)[1][1]))),
          "--output"};
}

}  // namespace

Contenders prepareThumbnails(const Settings& settings) {
  if (!std::filesystem::exists(settings.model)) throw Skipped(settings.model + " is absent; choose one with --model");
  const Size size = settings.size == Settings().size ? Size{512, 512} : settings.size;
  Contenders contenders;
  contenders.push_back(
      std::make_unique<ProcessContender>("Marshlight software", describeToolRun("software", size, settings)));
  contenders.push_back(
      std::make_unique<ProcessContender>("Marshlight opengl", describeToolRun("opengl", size, settings)));
  if (std::getenv("DISPLAY") == nullptr) {
    printSkipped("thumbnail", "the peer F3D, which needs an X display");
  } else if (!runToEnd({"f3d", "--version"})) {
    printSkipped("thumbnail", "the peer F3D, which is not installed");
  } else {
    contenders.push_back(std::make_unique<ProcessContender>("F3D", describeF3dRun(size, settings.model)));
  }
  return contenders;
}

}  // namespace marsh::bench
