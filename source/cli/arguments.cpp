#include "arguments.h"

#include <fmt/core.h>
#include <marshlight/assets/image.h>

#include <cxxopts.hpp>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <limits>

#include "commands.h"

namespace marsh::cli {
namespace {

constexpr int kMaxFrames = 10'000'000;
constexpr int kMaxThreads = 256;

enum class Use : std::uint8_t { Never, Optional, Required };

struct Command {
  std::string_view name;
  const char* usage;
  const char* summary;
  void (*run)(const Arguments&);
  DriverType driver = DriverType::Software;
  Use file = Use::Never;
  Use output = Use::Never;
  const char* framesHelp = nullptr;
  bool json = false;
  int samples = 1;
};

constexpr std::array kCommands = {
    Command{.name = "render",
            .usage = "[FILE] -o OUT.png",
            .summary = "Draw one picture of a model, or of a built-in scene, with no display",
            .run = render,
            .file = Use::Optional,
            .output = Use::Required,
            .samples = 4},
    Command{.name = "view",
            .usage = "[FILE]",
            .summary = "Show a model, or a built-in scene, in a window",
            .run = view,
            .driver = DriverType::Auto,
            .file = Use::Optional,
            .output = Use::Optional,
            .framesHelp = "Close after N frames"},
    Command{.name = "info",
            .usage = "FILE [--json]",
            .summary = "List a model's triangles, bounds, animations, cameras, materials and textures",
            .run = info,
            .file = Use::Required,
            .json = true},
    Command{.name = "bench",
            .usage = "FILE [--frames N] [--json]",
            .summary = "Time whole frames of a model, with no display",
            .run = bench,
            .file = Use::Required,
            .framesHelp = "Frames to time (default: 100)",
            .json = true},
    Command{.name = "drivers",
            .usage = "",
            .summary = "Say which drivers work here, and why others do not",
            .run = drivers},
};

[[noreturn]] void refuse(std::string_view flag, std::string_view wanted, std::string_view value) {
  throw UsageError(fmt::format("--{} takes {}, not \"{}\"", flag, wanted, value));
}

template <class Number>
std::optional<Number> toNumber(std::string_view text, Number least, Number most, int base = 10) {
  Number number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number, base);
  const bool valid = error == std::errc() && end == text.data() + text.size() && number >= least && number <= most;
  return valid ? std::optional(number) : std::nullopt;
}

int parseCount(std::string_view flag, std::string_view text, int least, int most) {
  if (const auto count = toNumber(text, least, most)) return *count;
  refuse(flag, fmt::format("a whole number from {} to {}", least, most), text);
}

Size parseSize(std::string_view text) {
  if (const std::size_t cross = text.find_first_of("xX"); cross != std::string_view::npos) {
    const auto width = toNumber(text.substr(0, cross), 1, kMaxImageSide);
    const auto height = toNumber(text.substr(cross + 1), 1, kMaxImageSide);
    if (width && height) return {*width, *height};
  }
  refuse("size", fmt::format("WIDTHxHEIGHT, each from 1 to {}", kMaxImageSide), text);
}

Color parseBackground(std::string_view text) {
  const std::string_view digits = text.substr(text.starts_with('#') ? 1 : 0);
  const auto value = toNumber<std::uint32_t>(digits, 0, std::numeric_limits<std::uint32_t>::max(), 16);
  if (!value || (digits.size() != 6 && digits.size() != 8)) refuse("background", "RRGGBB or RRGGBBAA in hex", text);
  if (digits.size() == 6) return Color::fromRgb(*value);
  Color color = Color::fromRgb(*value >> 8);
  color.a = static_cast<std::uint8_t>(*value);
  return color;
}

std::string parseOutput(const std::string& path) {
  std::string ending = path.substr(path.size() - std::min<std::size_t>(path.size(), 4));
  std::ranges::transform(ending, ending.begin(), [](unsigned char letter) { return std::tolower(letter); });
  if (ending != ".png") throw UsageError(fmt::format("-o writes a PNG file, but \"{}\" does not end in .png", path));
  return path;
}

void applyFlag(const std::string& flag, const std::string& value, Arguments& arguments) {
  const auto orRefuse = [&](const auto& parsed, std::string_view wanted) {
    if (!parsed) refuse(flag, wanted, value);
    return *parsed;
  };
  if (flag == "output") arguments.output = parseOutput(value);
  if (flag == "frames") arguments.frames = parseCount(flag, value, 1, kMaxFrames);
  if (flag == "size") arguments.device.size = parseSize(value);
  if (flag == "camera") arguments.camera = parseCount(flag, value, 0, std::numeric_limits<int>::max());
  if (flag == "background") arguments.background = parseBackground(value);
  if (flag == "mount") arguments.mounts.push_back(value);
  if (flag == "threads") arguments.device.threads = parseCount(flag, value, 0, kMaxThreads);
  if (flag == "simd") arguments.device.simd = orRefuse(parseSimdLevel(value), "best, avx512, avx2 or baseline");
  if (flag == "driver") {
    arguments.device.driver = orRefuse(parseDriverType(value), "auto, opengl, vulkan, software or null");
  }
  if (flag == "tonemap") {
    if (value != "neutral" && value != "none") refuse(flag, "neutral or none", value);
    arguments.toneMapping = value == "none" ? ToneMapping::None : ToneMapping::Neutral;
  }
  if (flag == "msaa") {
    if (value != "1" && value != "4") refuse(flag, "1 or 4", value);
    arguments.samples = value == "4" ? 4 : 1;
  }
}

cxxopts::Options describe(const Command& command) {
  cxxopts::Options options(fmt::format("marshlight {}", command.name), fmt::format("{}.\n", command.summary));
  options.custom_help(fmt::format("{} [FLAGS]", command.usage)).set_width(100);
  const auto addValue = [&](const char* group, const char* name, const char* value, const std::string& help) {
    options.add_options(group)(name, help, cxxopts::value<std::string>(), value);
  };
  if (command.output != Use::Never) addValue("", "o,output", "OUT.png", "Write the picture to this file");
  if (command.framesHelp) addValue("", "frames", "N", command.framesHelp);
  if (command.json) options.add_options()("json", "Print JSON");
  options.add_options()("h,help", "Print this help");

  addValue("Shared", "driver", "NAME",
           fmt::format("auto, opengl, vulkan, software or null (default: {})", toString(command.driver)));
  addValue("Shared", "size", "WxH", "The picture's size in pixels (default: 1280x720)");
  addValue("Shared", "camera", "N", "Use the file's camera N, counted from 0 (default: frame the model)");
  addValue("Shared", "background", "RRGGBB[AA]", "The background's colour, with optional alpha");
  addValue("Shared", "tonemap", "NAME", "neutral or none (default: neutral)");
  addValue("Shared", "msaa", "N", "Samples for each pixel: 1 or 4 (default: 4 for render, else 1)");
  addValue("Shared", "mount", "FOLDER", "Look for files in this folder first; may be repeated");
  addValue("Shared", "threads", "N", "Threads that draw and load (default: 0, one for each core)");
  addValue("Shared", "simd", "NAME", "best, avx512, avx2 or baseline (default: best)");
  return options;
}

std::string getOverview() {
  std::string text = "Usage: marshlight COMMAND [FLAGS]\n\nCommands:\n";
  for (const Command& command : kCommands) {
    text += fmt::format("  {:<34}{}\n", fmt::format("{} {}", command.name, command.usage), command.summary);
  }
  return text + "\nmarshlight COMMAND --help lists a command's flags, and marshlight --version prints the version.\n";
}

Arguments parseCommand(const Command& command, std::span<const char* const> words) {
  cxxopts::Options options = describe(command);
  const cxxopts::ParseResult parsed = options.parse(static_cast<int>(words.size()), words.data());
  if (parsed.count("help") > 0) return {.command = printText, .text = options.help()};

  Arguments arguments{.command = command.run, .device = {.driver = command.driver}, .samples = command.samples};
  for (const cxxopts::KeyValue& flag : parsed.arguments()) applyFlag(flag.key(), flag.value(), arguments);
  arguments.json = command.json && parsed["json"].as<bool>();
  for (const std::string& word : parsed.unmatched()) {
    if (arguments.file || command.file == Use::Never) {
      throw UsageError(fmt::format("{} has no use for the argument \"{}\"", command.name, word));
    }
    arguments.file = word;
  }
  if (command.file == Use::Required && !arguments.file) throw UsageError(fmt::format("{} needs a FILE", command.name));
  if (command.output == Use::Required && !arguments.output) {
    throw UsageError(fmt::format("{} needs -o OUT.png", command.name));
  }
  if (arguments.camera && !arguments.file) throw UsageError("--camera picks a camera of FILE, but there is no FILE");
  return arguments;
}

}  // namespace

Arguments parseArguments(std::span<const char* const> words) {
  if (words.empty()) throw UsageError("a command is needed: render, view, info, bench or drivers");
  const std::string_view name = words.front();
  if (name == "--help" || name == "-h" || name == "help") return {.command = printText, .text = getOverview()};
  if (name == "--version") return {.command = printText, .text = "marshlight " MARSHLIGHT_VERSION "\n"};

  const auto* const command = std::ranges::find(kCommands, name, &Command::name);
  if (command == kCommands.end())
    throw UsageError(fmt::format("the first argument must be a command, not \"{}\"", name));
  try {
    return parseCommand(*command, words);
  } catch (const cxxopts::exceptions::exception& error) {
    throw UsageError(error.what());
  }
}

}  // namespace marsh::cli
