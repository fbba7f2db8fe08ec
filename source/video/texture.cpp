#include <marshlight/video/texture.h>

#include <utility>

#include "core/fail.h"
#include "video/msaa.h"

namespace marsh {

Ref<Texture> Texture::create(Image image) {
  const Size size = image.getSize();
  if (size.isEmpty()) fail("Texture::create: the image is empty");
  return {new Texture(size, std::move(image), 1)};
}

Ref<Texture> Texture::createRenderTarget(Size size, int msaa) {
  checkMsaa("Texture::createRenderTarget", msaa);
  if (size.isEmpty() || size.width > kMaxImageSide || size.height > kMaxImageSide) {
    fail("Texture::createRenderTarget: each side must be from 1 to {}, not {}x{}", kMaxImageSide, size.width,
         size.height);
  }
  return {new Texture(size, Image(), msaa)};
}

Texture::Texture(Size size, Image image, int msaa) : size_(size), image_(std::move(image)), msaa_(msaa) {}

}  // namespace marsh
