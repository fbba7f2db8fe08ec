#pragma once

#include "assets/keyframes/frames.h"
#include "core/bytes.h"

namespace marsh::keyframes {

/// One .md3 file, in the engine's axes.
struct Md3File {
  struct Surface {
    std::string name{};
    /// The first that it names, if any.
    std::string shader{};
    /// Its morph targets hold whole frames.
    MeshData mesh{};
  };

  /// A place for something else to hang on, with a position and a rotation for each frame.
  struct Tag {
    std::string name{};
    std::vector<glm::vec3> positions{};
    std::vector<glm::quat> rotations{};
  };

  /// At least 1.
  std::uint32_t frameCount = 0;
  /// Those that have triangles.
  std::vector<Surface> surfaces{};
  std::vector<Tag> tags{};
};

bool isMd3(ByteSpan bytes);

/// Reads no more than the first `mostFrames` frames.
Md3File readMd3File(LoadContext& context, ByteSpan bytes, std::uint32_t mostFrames);

}  // namespace marsh::keyframes
