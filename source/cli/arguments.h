#pragma once

#include <marshlight/core/color.h>
#include <marshlight/device/creation_parameters.h>
#include <marshlight/video/view.h>

#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

namespace marsh::cli {

/// A command line that makes no sense. The tool exits with 2.
class UsageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// What the user asked for.
struct Arguments {
  /// Carries it out.
  void (*command)(const Arguments&) = nullptr;
  /// The help or the version, when that was asked for.
  std::string text{};

  std::optional<std::string> file{};
  std::optional<std::string> output{};
  std::optional<int> frames{};
  bool json = false;

  CreationParameters device{};
  std::vector<std::string> mounts{};
  std::optional<int> camera{};
  std::optional<Color> background{};
  ToneMapping toneMapping = ToneMapping::Neutral;
  int samples = 1;
};

/// `words` are those after the program's name. Throws `UsageError`.
Arguments parseArguments(std::span<const char* const> words);

}  // namespace marsh::cli
