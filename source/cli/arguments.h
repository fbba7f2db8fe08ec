#pragma once

#include <marshlight/core/color.h>
#include <marshlight/device/creation_parameters.h>
#include <marshlight/video/view.h>

#include <map>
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

/// A sequence's files are numbered with six digits, so that their names sort.
inline constexpr int kLastFrameNumber = 999'999;
inline constexpr int kDefaultTurntableFrames = 120;

/// The files that can be written.
enum class Output : std::uint8_t { Picture, Depth, Normals, Ids, CameraData, Names, Scene };

/// Both ends count.
struct FrameRange {
  int first = 0;
  /// With none, the range lasts to the end of the turn or the clip.
  std::optional<int> last{};
};

/// What the user asked for.
struct Arguments {
  /// Carries it out.
  void (*command)(const Arguments&) = nullptr;
  /// The help or the version, when that was asked for.
  std::string text{};

  std::optional<std::string> file{};
  std::map<Output, std::string> outputs{};
  std::optional<int> frames{};
  std::optional<FrameRange> sequence{};
  /// The frames of one turn.
  std::optional<int> turntable{};
  bool json = false;

  CreationParameters device{};
  std::vector<std::string> mounts{};
  std::optional<int> camera{};
  std::optional<Color> background{};
  /// These and the environment's settings leave a scene's own in force, where they have no value.
  std::optional<ToneMapping> toneMapping{};
  std::optional<float> exposure{};
  int samples = 1;
  int anisotropy = 1;

  /// A name or an index. With none, `animates` picks the first clip.
  std::optional<std::string> animation{};
  bool animates = false;
  double time = 0.0;
  double fps = 30.0;
  bool loops = false;

  std::optional<std::string> environment{};
  /// Radians.
  std::optional<float> environmentRotation{};
  std::optional<bool> showsEnvironment{};
  /// The azimuth and elevation, in radians.
  std::optional<glm::vec2> sun{};
  bool floor = false;
  bool usesFileLights = true;
};

/// `words` are those after the program's name. Throws `UsageError`.
Arguments parseArguments(std::span<const char* const> words);

}  // namespace marsh::cli
