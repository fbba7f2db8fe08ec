#include "assets/keyframes/md3_side_files.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/fail.h"
#include "core/text.h"

namespace marsh::keyframes {
namespace {

/// A line's place alone says which clip it is. The last six are those of Team Arena.
constexpr auto kClipNames = std::to_array<std::string_view>({
    "BOTH_DEATH1",    "BOTH_DEAD1",    "BOTH_DEATH2",     "BOTH_DEAD2",   "BOTH_DEATH3",    "BOTH_DEAD3",
    "TORSO_GESTURE",  "TORSO_ATTACK",  "TORSO_ATTACK2",   "TORSO_DROP",   "TORSO_RAISE",    "TORSO_STAND",
    "TORSO_STAND2",   "LEGS_WALKCR",   "LEGS_WALK",       "LEGS_RUN",     "LEGS_BACK",      "LEGS_SWIM",
    "LEGS_JUMP",      "LEGS_LAND",     "LEGS_JUMPB",      "LEGS_LANDB",   "LEGS_IDLE",      "LEGS_IDLECR",
    "LEGS_TURN",      "TORSO_GETFLAG", "TORSO_GUARDBASE", "TORSO_PATROL", "TORSO_FOLLOWME", "TORSO_AFFIRMATIVE",
    "TORSO_NEGATIVE",
});
constexpr std::size_t kFirstTorsoClip = 6;
constexpr std::size_t kFirstLegsClip = 13;

/// Takes off `text` what comes before the first of `separators`, and that.
std::string_view takeUntil(std::string_view& text, std::string_view separators) {
  const std::string_view taken = text.substr(0, text.find_first_of(separators));
  text.remove_prefix(std::min(taken.size() + 1, text.size()));
  return taken;
}

std::string_view trimField(std::string_view field) {
  constexpr std::string_view kPadding(" \t\"\0", 4);
  field.remove_prefix(std::min(field.find_first_not_of(kPadding), field.size()));
  return field.substr(0, field.find_last_not_of(kPadding) + 1);
}

/// Calls `visit` for each line, without its comment.
template <class Visit>
void forEachLine(std::string_view text, const Visit& visit) {
  if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff")) fail("it is UTF-16; save it as UTF-8");
  for (text = skipByteOrderMark(text); !text.empty();) {
    const std::string_view line = takeUntil(text, "\r\n");
    visit(trimField(line.substr(0, line.find("//"))));
  }
}

/// The first frame, the number of frames, how many of them loop, and the frames in a second.
FrameClip parseClip(std::string_view name, std::string_view line) {
  std::array<float, 4> numbers{};
  for (float& number : numbers) {
    line = trimField(line);
    const std::optional<float> parsed = parseFloat(takeUntil(line, " \t"));
    if (!parsed) fail("the line for {} does not hold four numbers", name);
    if (std::abs(*parsed) > kMaxFrames) fail("the line for {} has a number past the limit of {}", name, kMaxFrames);
    number = *parsed;
  }
  const auto [first, count, looping, rate] = numbers;
  return {.name = std::string(name),
          .first = static_cast<std::uint32_t>(std::max(first, 0.0f)),
          .count = static_cast<std::uint32_t>(std::max(std::abs(count), 1.0f)),
          .framesPerSecond = rate >= 0.001f ? rate : 1.0f,
          .isCycle = looping >= std::abs(count),
          .isReversed = count < 0.0f};
}

}  // namespace

std::map<std::string, std::string> parseSkinFile(std::string_view text) {
  std::map<std::string, std::string> shaders;
  forEachLine(text, [&](std::string_view line) {
    const std::string_view surface = trimField(takeUntil(line, ","));
    if (const std::string_view shader = trimField(line); !shader.empty()) shaders.emplace(toLowerCase(surface), shader);
  });
  return shaders;
}

std::vector<FrameClip> parseAnimationFile(std::string_view text) {
  std::vector<FrameClip> clips;
  forEachLine(text, [&](std::string_view line) {
    // The others hold settings for the game, such as "sex f".
    const bool isClip = !line.empty() && line[0] >= '0' && line[0] <= '9';
    if (isClip && clips.size() < kClipNames.size()) clips.push_back(parseClip(kClipNames[clips.size()], line));
  });
  if (clips.size() <= kFirstLegsClip) return clips;

  // The frames of the legs are counted as if their file held those of the torso too.
  const std::int64_t skipped = std::int64_t{clips[kFirstLegsClip].first} - clips[kFirstTorsoClip].first;
  for (FrameClip& clip : clips) {
    if (clip.name.starts_with("LEGS"))
      clip.first = static_cast<std::uint32_t>(std::max<std::int64_t>(clip.first - skipped, 0));
  }
  return clips;
}

}  // namespace marsh::keyframes
