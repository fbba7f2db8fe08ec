#pragma once

#include <marshlight/scene/model_node.h>

#include <array>
#include <string>
#include <string_view>

#include "arguments.h"

namespace marsh::cli {

struct OutputKind {
  Output output;
  const char* flag;
  std::array<std::string_view, 3> endings;
  const char* endingsInWords;
  const char* help;

  /// Whether `path` has one of the endings, in any case.
  [[nodiscard]] bool allows(const std::string& path) const;
};

inline constexpr std::array<std::string_view, 3> kArrayEndings = {".npy", ".tif", ".tiff"};
/// Those that have a flag, in the order of `Output`.
inline constexpr std::array kOutputKinds = {
    OutputKind{Output::Picture, "output", {".png", ".jpg", ".jpeg"}, ".png or .jpg", "Write the picture"},
    OutputKind{Output::Depth, "depth", kArrayEndings, ".npy or .tif", "Write the distance along the camera's axis"},
    OutputKind{Output::Normals, "normals", kArrayEndings, ".npy or .tif", "Write normals in world space"},
    OutputKind{Output::Ids, "ids", kArrayEndings, ".npy or .tif", "Write the id of the node at each pixel"},
    OutputKind{Output::CameraData, "camera-data", {".json"}, ".json", "Write the camera's intrinsics and matrices"},
    OutputKind{Output::Names, "names", {".json"}, ".json", "Write the name of each id, once for all frames"},
};
/// What `convert` writes. It has no flag.
inline constexpr OutputKind kSceneOutput{Output::Scene, "", {".glb"}, ".glb", ""};

/// The name of an output for a frame of a sequence, which has the frame's number before its ending.
std::string numberPath(const std::string& path, std::optional<int> frame);

/// Throws `UsageError` if two outputs are one file, and `Error` if one is a file that was read. `model` may be null,
/// and a sequence's `frames` have their end.
void checkOutputs(const Arguments& arguments, const Ref<ModelNode>& model, const std::optional<FrameRange>& frames);

}  // namespace marsh::cli
