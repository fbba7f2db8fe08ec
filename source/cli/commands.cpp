#include "commands.h"

#include <fmt/core.h>
#include <marshlight/marshlight.h>

#include <algorithm>
#include <numeric>

#include "json_reports.h"
#include "stage.h"
#include "terminal.h"

namespace marsh::cli {
namespace {

constexpr int kDefaultBenchFrames = 100;
constexpr double kIdleWaitSeconds = 3600.0;

float timeFrame(Stage& stage) {
  const Timer& timer = stage.getDevice().getTimer();
  const double start = timer.getRealTime();
  stage.drawFrame();
  stage.getDevice().getVideoDriver().finish();
  return static_cast<float>((timer.getRealTime() - start) * 1000.0);
}

BenchReport runBench(Stage& stage, int frames) {
  const VideoDriver& driver = stage.getDevice().getVideoDriver();
  BenchReport report{driver.getType(), driver.getDescription(), driver.getScreenSize()};
  report.warmUp = timeFrame(stage);
  report.times.resize(static_cast<std::size_t>(frames));
  for (float& time : report.times) time = timeFrame(stage);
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

void render(const Arguments& arguments) {
  Stage stage(arguments, getDeviceParameters(arguments, true));
  stage.drawFrame();
  const Image picture = stage.savePicture();
  if (!arguments.file) return;
  if (stage.getDevice().getSceneManager().getBounds().isEmpty()) {
    complain(fmt::format("warning: {} has nothing to draw", *arguments.file));
  } else if (arguments.device.driver != DriverType::Null &&
             std::ranges::adjacent_find(picture.getPixels(), std::not_equal_to()) == picture.getPixels().end()) {
    complain(fmt::format("warning: the picture is all one colour; {} may face away from the camera", *arguments.file));
  }
}

void view(const Arguments& arguments) {
  Stage stage(arguments, getDeviceParameters(arguments, false));
  Device& device = stage.getDevice();
  const Ref<CameraNode> camera = device.getSceneManager().getActiveCamera();
  std::optional<glm::mat4> shownPose;
  device.addEventReceiver([&](const Event& event) {
    if (event.type == EventType::Resized || event.type == EventType::Exposed) shownPose.reset();
    if (event.type != EventType::KeyDown) return false;
    if (event.key == Key::Escape) device.closeDevice();
    if (auto* orbit = dynamic_cast<OrbitCamera*>(camera.get()); orbit && event.key == Key::F) orbit->frameScene();
    return false;
  });

  for (int frames = 0; frames != arguments.frames && device.run();) {
    if (arguments.frames || shownPose != camera->getWorldTransform()) {
      stage.drawFrame();
      shownPose = camera->getWorldTransform();
      frames += arguments.frames ? 1 : 0;
    } else {
      device.waitForEvents(kIdleWaitSeconds);
    }
  }
  if (!arguments.output) return;
  // The last events may have come with the one that closed the window.
  if (shownPose != camera->getWorldTransform()) stage.drawFrame();
  stage.savePicture();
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
