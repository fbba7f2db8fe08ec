#pragma once

#include <map>

#include "assets/keyframes/frames.h"

// The text files that lie beside an MD3 model.
namespace marsh::keyframes {

/// From a .skin file: the shader for each surface, by the surface's name in lower case.
std::map<std::string, std::string> parseSkinFile(std::string_view text);

/// From animation.cfg. The first word of each name tells which part it moves: BOTH, TORSO or LEGS. Frames count in that
/// part's own file.
std::vector<FrameClip> parseAnimationFile(std::string_view text);

}  // namespace marsh::keyframes
