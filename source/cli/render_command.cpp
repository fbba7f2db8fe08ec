#include <fmt/core.h>
#include <marshlight/assets/image_io.h>
#include <marshlight/core/error.h>
#include <marshlight/io/file_system.h>
#include <marshlight/scene/node_names.h>
#include <marshlight/scene/scene_manager.h>

#include <algorithm>
#include <cmath>
#include <deque>
#include <future>
#include <thread>

#include "commands.h"
#include "json_reports.h"
#include "outputs.h"
#include "progress.h"
#include "stage.h"
#include "terminal.h"

namespace marsh::cli {
namespace {

/// What was drawn for one frame, apart from the device, so that another thread can write it.
struct Shot {
  /// None for a single picture.
  std::optional<int> frame{};
  Image picture{};
  SurfaceImages surfaces{};
  CameraReport camera{};
};

Shot shoot(Stage& stage, const Arguments& arguments, std::optional<int> frame) {
  SceneManager& scene = stage.getDevice().getSceneManager();
  const auto wants = [&](Output output) { return arguments.outputs.contains(output); };
  SurfaceChannels channels{wants(Output::Depth), wants(Output::Normals), wants(Output::Ids)};
  const bool wantsSurfaces = channels.depth || channels.normals || channels.ids;

  stage.showFrame(frame.value_or(0));
  Shot shot{frame};
  // The camera's lens is settled only by drawing.
  if (wants(Output::Picture) || !wantsSurfaces) stage.drawFrame();
  if (wants(Output::Picture)) shot.picture = stage.getDevice().getVideoDriver().readPixels();
  if (wantsSurfaces) shot.surfaces = scene.readSurfaces(channels);
  const CameraNode& camera = *scene.getActiveCamera();
  const Size size = arguments.device.size;
  shot.camera = {size, camera.getLens(), camera.getViewMatrix(), camera.getProjectionMatrix(size)};
  return shot;
}

void save(const Shot& shot, const Arguments& arguments) {
  for (const auto& [output, pattern] : arguments.outputs) {
    const std::string path = numberPath(pattern, shot.frame);
    if (output == Output::Picture) saveImage(shot.picture, path);
    if (output == Output::Depth) saveDepth(shot.surfaces, path);
    if (output == Output::Normals) saveNormals(shot.surfaces, path);
    if (output == Output::Ids) saveIds(shot.surfaces, path);
    if (output == Output::CameraData) {
      const std::string text = toJson(shot.camera) + '\n';
      writeFile(path, {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()});
    }
  }
}

void renderPicture(Stage& stage, const Arguments& arguments) {
  const Shot shot = shoot(stage, arguments, std::nullopt);
  save(shot, arguments);
  const std::span pixels = shot.picture.getPixels();
  if (arguments.file && !stage.isEmpty() && arguments.device.driver != DriverType::Null && !pixels.empty() &&
      std::ranges::adjacent_find(pixels, std::not_equal_to()) == pixels.end()) {
    complain(fmt::format("warning: the picture is all one colour; {} may face away from the camera", *arguments.file));
  }
}

/// How many frames may be in the writing while the next is drawn.
std::size_t countWriters(const Arguments& arguments) {
  constexpr std::size_t kMostWriters = 16;
  constexpr std::size_t kMostWaitingPixels = std::size_t{1} << 25;
  const std::size_t threads = arguments.device.threads > 0 ? static_cast<unsigned>(arguments.device.threads)
                                                           : std::thread::hardware_concurrency();
  return std::clamp<std::size_t>(std::min(threads, kMostWaitingPixels / arguments.device.size.getArea()), 1,
                                 kMostWriters);
}

/// Returns how many frames were written, which is fewer than asked for after a request to stop.
int writeFrames(Stage& stage, const Arguments& arguments, int first, int count) {
  const std::size_t writerCount = countWriters(arguments);
  ProgressBar progress(count);
  std::deque<std::future<void>> writers;
  int written = 0;
  const auto waitForOldest = [&] {
    writers.front().get();
    writers.pop_front();
    progress.show(++written);
  };
  for (int frame = first; frame < first + count && !StopRequest::isMade(); ++frame) {
    Shot shot = shoot(stage, arguments, frame);
    if (writers.size() == writerCount) waitForOldest();
    writers.push_back(std::async(std::launch::async, save, std::move(shot), std::cref(arguments)));
  }
  while (!writers.empty()) waitForOldest();
  return written;
}

void renderSequence(Stage& stage, const Arguments& arguments, int first, int last) {
  const StopRequest stop;
  const int written = writeFrames(stage, arguments, first, last - first + 1);
  if (written == 0) return;
  const int lastWritten = first + written - 1;
  for (const auto& [output, pattern] : arguments.outputs) {
    if (output == Output::Names) continue;
    fmt::print("wrote {} to {}\n", toPrintable(numberPath(pattern, first)),
               toPrintable(numberPath(pattern, lastWritten)));
  }
  if (lastWritten < last) complain(fmt::format("stopped; --frames {}:{} writes the rest", lastWritten + 1, last));
}

/// Of one turn, or else of the clip. What repeats leaves out the frame that would be the same as its first.
int findLastFrame(const Stage& stage, const Arguments& arguments) {
  // A file holds durations as floats.
  constexpr double kSlack = 0.01;
  if (arguments.turntable) return *arguments.turntable - 1;
  const double duration = stage.getClipDuration();
  const double last = arguments.loops ? std::ceil(duration * arguments.fps - kSlack) - 1.0
                                      : std::floor((duration - arguments.time) * arguments.fps + kSlack);
  if (last > kLastFrameNumber) {
    throw Error(fmt::format("--frames: the clip runs past frame {}; give the last frame", kLastFrameNumber));
  }
  return static_cast<int>(std::max(last, 0.0));
}

}  // namespace

void render(const Arguments& arguments) {
  Stage stage(arguments, getDeviceParameters(arguments, true));
  std::optional<FrameRange> frames = arguments.sequence;
  if (frames && !frames->last) frames->last = findLastFrame(stage, arguments);
  if (frames && frames->first > *frames->last) {
    throw Error(fmt::format("--frames {}: starts after the last frame, which is {}", frames->first, *frames->last));
  }
  checkOutputs(arguments, stage.getModel(), frames);

  if (stage.isEmpty()) complain(fmt::format("warning: {} has nothing to draw", *arguments.file));
  if (const auto names = arguments.outputs.find(Output::Names); names != arguments.outputs.end()) {
    saveNodeNames(*stage.getDevice().getSceneManager().getRootNode(), names->second);
  }
  if (frames) {
    renderSequence(stage, arguments, frames->first, *frames->last);
  } else {
    renderPicture(stage, arguments);
  }
}

}  // namespace marsh::cli
