#include <marshlight/video/surface_images.h>

#include "assets/float/array_files.h"
#include "core/fail.h"

namespace marsh {
namespace {

template <class Pixel>
void save(const char* call, Size size, const std::vector<Pixel>& pixels, std::string_view path) {
  if (pixels.empty()) fail("{}: the images lack this channel; ask readSurfaces for it", call);
  if (pixels.size() != size.getArea()) {
    fail("{}: {} pixels do not fill {}x{}", call, pixels.size(), size.width, size.height);
  }
  saveNumbers({.size = size,
               .channels = std::is_same_v<Pixel, glm::vec3> ? 3 : 1,
               .holdsFloats = !std::is_integral_v<Pixel>,
               .bytes = std::as_bytes(std::span(pixels))},
              path);
}

}  // namespace

void saveDepth(const SurfaceImages& images, std::string_view path) {
  save("saveDepth", images.size, images.depth, path);
}

void saveNormals(const SurfaceImages& images, std::string_view path) {
  save("saveNormals", images.size, images.normals, path);
}

void saveIds(const SurfaceImages& images, std::string_view path) {
  save("saveIds", images.size, images.ids, path);
}

}  // namespace marsh
