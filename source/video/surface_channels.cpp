#include "video/surface_channels.h"

#include <glm/geometric.hpp>

#include <algorithm>
#include <bit>

#include "shaders/interface.h"
#include "video/octahedral.h"

namespace marsh {
namespace {

template <class Value, class Convert>
void convertWords(const Image& bytes, std::vector<Value>& values, const Convert& convert) {
  values.resize(bytes.getPixels().size());
  std::ranges::transform(bytes.getPixels(), values.begin(), [&](Color pixel) {
    return convert(pixel.r | std::uint32_t{pixel.g} << 8 | std::uint32_t{pixel.b} << 16 | std::uint32_t{pixel.a} << 24);
  });
}

void decodeDepth(const Image& bytes, SurfaceImages& images) {
  convertWords(bytes, images.depth, [](std::uint32_t word) { return std::bit_cast<float>(word); });
}

void decodeNormals(const Image& bytes, SurfaceImages& images) {
  convertWords(bytes, images.normals, [](std::uint32_t word) {
    if (word == 0) return glm::vec3(0.0f);
    return glm::normalize(toOctahedron((glm::vec2(word & 0xffff, word >> 16) - 32768.0f) / 32767.0f));
  });
}

void decodeIds(const Image& bytes, SurfaceImages& images) {
  convertWords(bytes, images.ids, [](std::uint32_t word) { return word; });
}

constexpr Color kZeroBytes{0, 0, 0, 0};
constexpr Color kBytesOfInfinity{0, 0, 0x80, 0x7f};

}  // namespace

constinit const std::array<SurfaceChannel, 3> kSurfaceChannels = {{
    {&SurfaceChannels::depth, shaders::kWritesDistanceBit, kBytesOfInfinity, decodeDepth},
    {&SurfaceChannels::normals, shaders::kWritesNormalBit, kZeroBytes, decodeNormals},
    {&SurfaceChannels::ids, shaders::kWritesIdBit, kZeroBytes, decodeIds},
}};

}  // namespace marsh
