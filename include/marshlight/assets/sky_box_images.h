#pragma once

#include <marshlight/assets/image.h>

namespace marsh {

/// The faces of a cube as they look from inside. They may differ in size. Unfolded, `left`, `front`, `right` and `back`
/// form a row, with `top` above `front` and `bottom` below it.
struct SkyBoxImages {
  Image right{};   ///< +X
  Image left{};    ///< -X
  Image top{};     ///< +Y
  Image bottom{};  ///< -Y
  Image front{};   ///< -Z
  Image back{};    ///< +Z
};

}  // namespace marsh
