#include "commands.h"

#include <fmt/core.h>
#include <marshlight/assets/image_io.h>
#include <marshlight/device/timer.h>
#include <marshlight/factory/create_device.h>
#include <marshlight/scene/scene_manager.h>

#include <algorithm>
#include <numeric>

#include "json_reports.h"
#include "outputs.h"
#include "stage.h"
#include "terminal.h"

namespace marsh::cli {
namespace {

constexpr int kDefaultBenchFrames = 100;
constexpr double kIdleWaitSeconds = 3600.0;

float timeFrame(Stage& stage, int frame) {
  const Timer& timer = stage.getDevice().getTimer();
  const double start = timer.getRealTime();
  stage.showFrame(frame);
  stage.drawFrame();
  stage.getDevice().getVideoDriver().finish();
  return static_cast<float>((timer.getRealTime() - start) * 1000.0);
}

BenchReport runBench(Stage& stage, int frames) {
  const VideoDriver& driver = stage.getDevice().getVideoDriver();
  BenchReport report{driver.getType(), driver.getDescription(), driver.getScreenSize()};
  report.warmUp = timeFrame(stage, 0);
  report.times.resize(static_cast<std::size_t>(frames));
  for (int frame = 0; frame < frames; ++frame) report.times[frame] = timeFrame(stage, frame + 1);
  report.frame = driver.getStatistics();

  std::vector<float> sorted = report.times;
  std::ranges::sort(sorted);
  report.min = sorted.front();
  report.median = std::midpoint(sorted[(sorted.size() - 1) / 2], sorted[sorted.size() / 2]);
  report.mean = static_cast<float>(std::accumulate(sorted.begin(), sorted.end(), 0.0) / frames);
  report.max = sorted.back();
  return report;
}

}  // namespace

void view(const Arguments& arguments) {
  Stage stage(arguments, getDeviceParameters(arguments, false));
  checkOutputs(arguments, stage.getModel(), std::nullopt);
  Device& device = stage.getDevice();
  Timer& timer = device.getTimer();
  const Ref<CameraNode> camera = device.getSceneManager().getActiveCamera();
  std::optional<glm::mat4> shownPose;
  device.addEventReceiver([&](const Event& event) {
    if (event.type == EventType::Resized || event.type == EventType::Exposed) shownPose.reset();
    if (event.type != EventType::KeyDown) return false;
    if (event.key == Key::Escape) device.closeDevice();
    if (event.key == Key::F) stage.frameModel();
    if (event.key == Key::Space && !event.repeat) timer.setPaused(!timer.isPaused());
    return false;
  });

  for (int frames = 0; frames != arguments.frames && device.run();) {
    const bool plays = stage.moves() && !timer.isPaused();
    if (arguments.frames || plays || shownPose != camera->getWorldTransform()) {
      stage.showClip(arguments.frames ? frames / arguments.fps : timer.getTime());
      stage.drawFrame();
      shownPose = camera->getWorldTransform();
      frames += arguments.frames ? 1 : 0;
    } else {
      device.waitForEvents(kIdleWaitSeconds);
    }
  }
  if (arguments.outputs.empty()) return;
  // The last events may have come with the one that closed the window.
  if (shownPose != camera->getWorldTransform()) stage.drawFrame();
  saveImage(device.getVideoDriver().readPixels(), arguments.outputs.at(Output::Picture));
}

void bench(const Arguments& arguments) {
  Stage stage(arguments, getDeviceParameters(arguments, true));
  const BenchReport report = runBench(stage, arguments.frames.value_or(kDefaultBenchFrames));
  if (arguments.json) {
    fmt::print("{}\n", toJson(report));
    return;
  }
  fmt::print("driver   {} ({})\n", toString(report.driver), toPrintable(report.description));
  fmt::print("frame    {}x{}, {} triangles, {} draw calls\n", report.size.width, report.size.height,
             report.frame.triangles, report.frame.drawCalls);
  fmt::print("warm-up  {:.2f} ms\nframes   {}\n", report.warmUp, report.times.size());
  fmt::print("min      {:.2f} ms\nmedian   {:.2f} ms\nmean     {:.2f} ms\nmax      {:.2f} ms\n", report.min,
             report.median, report.mean, report.max);
}

void convert(const Arguments& arguments) {
  Stage stage(arguments, getParametersWithoutDriver(arguments), Stage::Contents::ReadyToSave);
  checkOutputs(arguments, stage.getModel(), std::nullopt);
  // With no name, the model's own nodes become the roots of the file.
  stage.getModel()->setName("");
  stage.getDevice().getSceneManager().saveScene(arguments.outputs.at(Output::Scene));
}

void drivers(const Arguments& arguments) {
  for (const DriverStatus& status : probeDrivers(getDeviceParameters(arguments, true))) {
    fmt::print("{:<10}{:<13}{}\n", toString(status.type), status.available ? "available" : "unavailable",
               toPrintable(status.description));
  }
}

void printText(const Arguments& arguments) {
  fmt::print("{}", arguments.text);
}

}  // namespace marsh::cli
