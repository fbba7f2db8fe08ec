#pragma once

#include <gtest/gtest.h>
#include <marshlight/assets/image_io.h>
#include <marshlight/video/video_driver.h>

#include <initializer_list>
#include <string>

#include "device/desktop.h"
#include "scene/small_model.h"
#include "support/build_folder.h"
#include "support/images.h"
#include "support/scratch_folder.h"

namespace marsh::test {

inline const std::string kTool = inBuildFolder("bin/marshlight");
inline constexpr const char* kFox = MARSHLIGHT_SAMPLES "/models/Fox.glb";
inline constexpr const char* kHelmet = MARSHLIGHT_SAMPLES "/models/FlightHelmet/FlightHelmet.gltf";

struct Outcome {
  int code = 0;
  std::string out;
  std::string err;

  /// Passes for this exit code, with each of `words` on standard error.
  [[nodiscard]] testing::AssertionResult is(int expectedCode,
                                            std::initializer_list<std::string_view> words = {}) const {
    const auto isSaid = [&](std::string_view word) { return err.find(word) != std::string::npos; };
    if (code == expectedCode && std::ranges::all_of(words, isSaid)) return testing::AssertionSuccess();
    return testing::AssertionFailure() << "exit code " << code << ", and on standard error: " << err;
  }
};

/// Runs the real programs with no display, in a folder that holds model.gltf.
class ProgramTest : public testing::Test {
 public:
  ProgramTest() { folder.write("model.gltf", kSmallModel); }

  [[nodiscard]] Outcome runProgram(const std::string& program, const Command& arguments) const {
    Command command = {program};
    command.insert(command.end(), arguments.begin(), arguments.end());
    const int code = runInFolder(command, folder / "");
    Outcome outcome{code, read("out.txt"), read("err.txt")};
#ifdef _WIN32
    std::erase(outcome.out, '\r');
#endif
    return outcome;
  }
  [[nodiscard]] Outcome run(const Command& arguments) const { return runProgram(kTool, arguments); }

  /// The picture that a run writes with -o.
  [[nodiscard]] Image capture(const std::string& program, Command arguments) const {
    std::filesystem::remove(toDiskPath(folder / "out.png"));
    arguments.insert(arguments.end(), {"-o", "out.png"});
    const Outcome outcome = runProgram(program, arguments);
    EXPECT_TRUE(outcome.is(0));
    return loadImage(FileSystem(), folder / "out.png");
  }
  [[nodiscard]] Image render(Command arguments) const {
    arguments.insert(arguments.begin(), "render");
    return capture(kTool, arguments);
  }

  [[nodiscard]] std::string read(std::string_view name) const {
    const std::vector<std::uint8_t> bytes = FileSystem().readFile(folder / name);
    return {bytes.begin(), bytes.end()};
  }

  /// Writes the small model with its first `from` changed to `to`.
  void writeVariant(std::string_view name, std::string_view from, std::string_view to) const {
    std::string text(kSmallModel);
    folder.write(name, text.replace(text.find(from), from.size(), to));
  }

  ScratchFolder folder;
};

/// The share of the picture that is not the default background.
inline double getCoverage(const Image& image) {
  return 1.0 - countPixels(image, kDefaultBackground) / static_cast<double>(image.getPixels().size());
}

}  // namespace marsh::test
