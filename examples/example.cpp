#include "example.h"

#include <cxxopts.hpp>

#include <cstdio>
#include <sstream>

namespace {

using UsageError = cxxopts::exceptions::parsing;

cxxopts::Options describeFlags(const char* program) {
  cxxopts::Options options(program, "A Marshlight example.");
  auto add = options.add_options();
  add("driver", "auto, opengl, vulkan, software or null", cxxopts::value<std::string>()->default_value("auto"), "NAME");
  add("headless", "Open no window; draws one frame unless --frames says more");
  add("size", "The size of the picture", cxxopts::value<std::string>(), "WxH");
  add("frames", "Stop after N frames", cxxopts::value<int>(), "N");
  add("o,output", "Save the last frame", cxxopts::value<std::string>(), "FILE.png");
  add("h,help", "Print this help");
  return options;
}

marsh::Size parseSize(const std::string& text) {
  std::istringstream words(text);
  marsh::Size size;
  char between = 0;
  if (!(words >> size.width >> between >> size.height) || !words.eof() || between != 'x' || size.isEmpty()) {
    throw UsageError("--size takes WxH, such as 1280x720");
  }
  return size;
}

}  // namespace

int Example::main(int argc, char** argv, void (*body)(Example&), bool takesManyFiles) {
  try {
    cxxopts::Options options = describeFlags(argv[0]);
    const cxxopts::ParseResult flags = options.parse(argc, argv);
    if (flags.count("help") > 0) return std::fputs(options.help().c_str(), stdout) < 0 ? 1 : 0;

    const auto driverType = marsh::parseDriverType(flags["driver"].as<std::string>());
    if (!driverType) throw UsageError("--driver takes auto, opengl, vulkan, software or null");
    const bool headless = flags["headless"].as<bool>();
    std::optional<int> frames = headless ? std::optional(1) : std::nullopt;
    if (flags.count("frames") > 0) frames = flags["frames"].as<int>();
    if (frames && *frames < 1) throw UsageError("--frames takes a number from 1 up");
    const bool saves = flags.count("output") > 0;
    if (saves && !flags["output"].as<std::string>().ends_with(".png"))
      throw UsageError("-o takes a name ending in .png");
    if (flags.unmatched().size() > 1 && !takesManyFiles) throw UsageError("there is more than one file");

    marsh::CreationParameters parameters{.driver = *driverType, .headless = headless};
    if (flags.count("size") > 0) parameters.size = parseSize(flags["size"].as<std::string>());
    Example example(parameters, frames);
    if (!flags.unmatched().empty()) example.file = flags.unmatched().front();
    example.files = flags.unmatched();
    body(example);
    if (saves) marsh::savePng(example.driver.readPixels(), flags["output"].as<std::string>());
    return 0;
  } catch (const std::exception& error) {
    marsh::Logger().log(marsh::LogLevel::Error, error.what());
    return dynamic_cast<const UsageError*>(&error) ? 2 : 1;
  }
}

Example::Example(const marsh::CreationParameters& parameters, std::optional<int> frames)
    : device(marsh::createDevice(parameters)),
      driver(device->getVideoDriver()),
      scene(device->getSceneManager()),
      framesLeft_(frames) {
  if (frames) device->getTimer().setFixedStep(1.0 / 60.0);
  device->addEventReceiver([this](const marsh::Event& event) {
    if (event.type == marsh::EventType::KeyDown && event.key == marsh::Key::Escape) device->closeDevice();
    return false;
  });
}

bool Example::run() {
  if (framesLeft_ && (*framesLeft_)-- <= 0) return false;
  return device->run();
}

void Example::drawFrame() {
  driver.beginScene();
  scene.drawAll();
  driver.endScene();
}

float Example::getTime() const {
  return static_cast<float>(device->getTimer().getTime());
}
