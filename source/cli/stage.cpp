#include "stage.h"

#include <fmt/core.h>
#include <marshlight/marshlight.h>

#include <algorithm>
#include <filesystem>

#include "showcase.h"
#include "terminal.h"

namespace marsh::cli {
namespace {

std::filesystem::path toPath(const std::string& utf8) {
  return std::u8string(utf8.begin(), utf8.end());
}

}  // namespace

CreationParameters getDeviceParameters(const Arguments& arguments, bool headless) {
  CreationParameters parameters = arguments.device;
  parameters.headless = headless;
  if (arguments.file) parameters.caption = toPrintable(*arguments.file) + " - Marshlight";
  parameters.logSink = [](LogLevel level, std::string_view message) {
    complain(fmt::format("{}: {}", level == LogLevel::Error ? "error" : "warning", message));
  };
  return parameters;
}

Stage::Stage(const Arguments& arguments, const CreationParameters& parameters) : arguments_(arguments) {
  device_ = createDevice(parameters);
  device_->getVideoDriver().setMsaa(arguments.samples);
  for (const std::string& folder : arguments.mounts) device_->getFileSystem().mountFolder(folder);

  SceneManager& scene = device_->getSceneManager();
  scene.setToneMapping(arguments.toneMapping);
  if (arguments.file) {
    model_ = scene.addModel(*arguments.file);
    if (arguments.output) refuseToOverwriteInput();
  } else {
    addShowcase(scene);
  }
  if (arguments.camera) {
    useModelCamera(static_cast<std::size_t>(*arguments.camera));
  } else {
    // It is left to frame the scene at its first draw, which `info` never pays for.
    const Ref<OrbitCamera> camera = OrbitCamera::create();
    scene.getRootNode()->addChild(camera);
    scene.setActiveCamera(camera);
  }
}

void Stage::drawFrame() {
  VideoDriver& driver = device_->getVideoDriver();
  driver.beginScene(arguments_.background.value_or(kDefaultBackground));
  device_->getSceneManager().drawAll();
  driver.endScene();
}

Image Stage::savePicture() {
  Image picture = device_->getVideoDriver().readPixels();
  savePng(picture, *arguments_.output);
  return picture;
}

void Stage::useModelCamera(std::size_t index) {
  const auto& cameras = model_->getCameras();
  const auto refuse = [&](std::string_view why) {
    return Error(fmt::format("--camera {}: {} {}", index, *arguments_.file, why));
  };
  if (cameras.empty()) throw refuse("has no cameras");
  if (index >= cameras.size()) throw refuse(fmt::format("has only cameras 0 to {}", cameras.size() - 1));
  if (!cameras[index]->getParent()) throw refuse("does not place that camera in its scene");
  device_->getSceneManager().setActiveCamera(cameras[index]);
}

void Stage::refuseToOverwriteInput() const {
  const std::string& output = *arguments_.output;
  const auto isOutput = [&](const std::filesystem::path& path) {
    std::error_code missing;
    return std::filesystem::equivalent(path, toPath(output), missing);
  };
  const auto holdsOutput = [&](const std::string& folder) {
    return isOutput(toPath(folder) / toPath(*arguments_.file));
  };
  if (holdsOutput("") || std::ranges::any_of(arguments_.mounts, holdsOutput)) {
    throw Error(fmt::format("{}: the output would overwrite the input; choose another name", output));
  }
  if (std::ranges::any_of(model_->getReferencedFiles(), isOutput, toPath)) {
    throw Error(
        fmt::format("{}: the output would overwrite a texture or buffer of the input; choose another name", output));
  }
}

}  // namespace marsh::cli
