#include "arguments.h"

#include <fmt/core.h>

#include <cxxopts.hpp>
#include <glm/trigonometric.hpp>

#include <algorithm>
#include <array>

#include "commands.h"
#include "flag_values.h"
#include "outputs.h"

namespace marsh::cli {
namespace {

/// Degrees. From the first camera, that is in front and to the left.
constexpr glm::vec2 kDefaultSunAngles(-30.0f, 48.0f);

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
            .summary = "Draw a picture or a sequence of a model, or of a built-in scene, with no display",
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
    Command{.name = "convert",
            .usage = "IN OUT.glb",
            .summary = "Save a model or a scene as one .glb file",
            .run = convert,
            .driver = DriverType::Null,
            .file = Use::Required},
    Command{.name = "drivers",
            .usage = "",
            .summary = "Say which drivers work here, and why others do not",
            .run = drivers},
};

cxxopts::Options describe(const Command& command) {
  cxxopts::Options options(fmt::format("marshlight {}", command.name), fmt::format("{}.\n", command.summary));
  options.custom_help(fmt::format("{} [FLAGS]", command.usage)).set_width(100);
  const auto addValue = [&](const char* group, const char* name, const char* value, const std::string& help) {
    options.add_options(group)(name, help, cxxopts::value<std::string>(), value);
  };
  if (command.output != Use::Never) addValue("", "o,output", "OUT.png", "Write the picture to this .png or .jpg file");
  if (command.framesHelp) addValue("", "frames", "N", command.framesHelp);
  if (command.run == render) {
    for (const OutputKind& kind : std::span(kOutputKinds).subspan(1)) {
      addValue("", kind.flag, "OUT", fmt::format("{} ({})", kind.help, kind.endingsInWords));
    }
    addValue(
        "", "frames", "A:B",
        "Write frames A to B of the clip, or else of a turntable, as OUT_000000.png and so on; A: runs to the end");
    addValue("", "turntable", "N",
             fmt::format("Circle the model once in N frames (default: {})", kDefaultTurntableFrames));
    options.add_options()("loop", "Start the clip again at its end, in place of holding the last pose");
  }
  if (command.json) options.add_options()("json", "Print JSON");
  options.add_options()("h,help", "Print this help");

  addValue("Shared", "driver", "NAME",
           fmt::format("auto, opengl, vulkan, software or null (default: {})", toString(command.driver)));
  addValue("Shared", "size", "WxH", "The picture's size in pixels (default: 1280x720)");
  addValue("Shared", "camera", "N", "Use the file's camera N, counted from 0 (default: frame the model)");
  addValue("Shared", "background", "RRGGBB[AA]", "A colour, with optional alpha, or the word environment to show that");
  addValue("Shared", "tonemap", "NAME", "neutral or none (default: the scene's own, or neutral)");
  addValue("Shared", "msaa", "N", "Samples for each pixel: 1 or 4 (default: 4 for render, else 1)");
  addValue("Shared", "anisotropy", "N", "Up to N reads of a texture at a shallow angle: 1 to 16 (default: 1)");
  addValue("Shared", "exposure", "FACTOR", "Multiplies all light (default: the scene's own, or 1)");
  addValue("Shared", "animation", "NAME|INDEX", "The clip to show, as info lists them");
  addValue("Shared", "time", "SECONDS", "The moment of that clip, or else of the first one (default: 0)");
  addValue("Shared", "fps", "N", "With --frames: frames for each second of the clip (default: 30)");
  addValue("Shared", "environment", "FILE.hdr", "Light from this panorama, in place of the scene's own or the studio");
  addValue("Shared", "environment-rotation", "DEGREES", "Turn the environment about the vertical axis");
  options.add_options("Shared")("no-file-lights", "Leave out the file's own lights, which turn the studio off");
  options.add_options("Shared")("sun", "Add a sun that casts shadows");
  addValue("Shared", "sun-angles", "AZ,EL",
           fmt::format("Add it at this azimuth and elevation in degrees (default: {},{})", kDefaultSunAngles.x,
                       kDefaultSunAngles.y));
  options.add_options("Shared")("floor", "Stand the model on a floor, which catches its shadow");
  addValue("Shared", "mount", "ARCHIVE_OR_FOLDER", "Look for files there first; may be repeated");
  addValue("Shared", "threads", "N", "Threads that draw and load (default: 0, one for each core)");
  addValue("Shared", "simd", "NAME", "best, avx512, avx2 or baseline (default: best)");
  return options;
}

std::string getOverview() {
  std::string text = "Usage: marshlight COMMAND [FLAGS]\n\nCommands:\n";
  for (const Command& command : kCommands) {
    text += fmt::format("  {:<34}{}\n", fmt::format("{} {}", command.name, command.usage), command.summary);
  }
  text +=
      "\nModels: glTF, GLB, OBJ, STL, PLY, MD2, MD3, B3D, Quake 3 BSP, irrmesh and irr; with assimp also FBX,\n"
      "Collada, 3DS, X and MS3D.\n";
  return text + "\nmarshlight COMMAND --help lists a command's flags, and marshlight --version prints the version.\n";
}

/// Decides what moves in a sequence, and refuses flags that do not go together.
void settleMotion(Arguments& arguments) {
  if (arguments.camera && !arguments.file) throw UsageError("--camera picks a camera of FILE, but there is no FILE");
  if (arguments.animates && !arguments.file) {
    throw UsageError("--animation and --time pose the model in FILE, but there is no FILE");
  }
  if (arguments.turntable && !arguments.sequence) throw UsageError("--turntable needs --frames, such as --frames 0:");
  if (arguments.turntable && arguments.camera) {
    throw UsageError("--turntable moves the camera, but --camera keeps it where the file puts it");
  }
  if (arguments.sequence && arguments.camera) arguments.animates = true;
  if (arguments.loops && !arguments.animates) throw UsageError("--loop needs --animation");
  if (arguments.sequence && !arguments.animates && !arguments.turntable) arguments.turntable = kDefaultTurntableFrames;
}

void takeFiles(const Command& command, std::span<const std::string> words, Arguments& arguments) {
  if (command.run == convert && words.size() < 2) throw UsageError("convert needs IN and OUT.glb");
  if (command.file != Use::Never && !words.empty()) {
    arguments.file = words.front();
    words = words.subspan(1);
  }
  if (command.run == convert) {
    if (!kSceneOutput.allows(words.front())) {
      throw UsageError(fmt::format("convert writes a file whose name ends in .glb, not \"{}\"", words.front()));
    }
    arguments.outputs[Output::Scene] = words.front();
    words = words.subspan(1);
  }
  if (!words.empty())
    throw UsageError(fmt::format("{} has no use for the argument \"{}\"", command.name, words.front()));
}

Arguments parseCommand(const Command& command, std::span<const char* const> words) {
  cxxopts::Options options = describe(command);
  const cxxopts::ParseResult parsed = options.parse(static_cast<int>(words.size()), words.data());
  if (parsed.count("help") > 0) return {.command = printText, .text = options.help()};

  Arguments arguments{.command = command.run, .device = {.driver = command.driver}, .samples = command.samples};
  for (const cxxopts::KeyValue& flag : parsed.arguments()) applyFlag(flag.key(), flag.value(), arguments);
  arguments.json = command.json && parsed["json"].as<bool>();
  const bool plays = command.run == view || command.run == bench;
  arguments.loops = command.run == render ? parsed["loop"].as<bool>() : plays && arguments.animates;
  arguments.floor = parsed["floor"].as<bool>();
  arguments.usesFileLights = !parsed["no-file-lights"].as<bool>();
  if (parsed["sun"].as<bool>() && !arguments.sun) arguments.sun = glm::radians(kDefaultSunAngles);
  takeFiles(command, parsed.unmatched(), arguments);
  if (command.file == Use::Required && !arguments.file) throw UsageError(fmt::format("{} needs a FILE", command.name));
  if (command.output == Use::Required && arguments.outputs.empty()) {
    throw UsageError(fmt::format("{} needs -o OUT.png", command.name));
  }
  settleMotion(arguments);
  return arguments;
}

}  // namespace

Arguments parseArguments(std::span<const char* const> words) {
  if (words.empty()) throw UsageError("a command is needed: render, view, info, bench, convert or drivers");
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
