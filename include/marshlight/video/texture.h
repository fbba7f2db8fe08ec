#pragma once

#include <marshlight/assets/image.h>
#include <marshlight/video/resource.h>

namespace marsh {

/// A picture for materials. The map that it is used in decides whether it is read as sRGB colour or as plain data.
class Texture : public Resource {
 public:
  /// Mipmaps are made when they are first needed. Throws `Error` if the image is empty.
  static Ref<Texture> create(Image image);
  /// A texture to draw into with `VideoDriver::setRenderTarget`. It holds sRGB colour, has its own depth buffer and no
  /// mipmaps, and starts transparent. Each device keeps its own contents. `msaa` is 1 or 4 samples for each pixel.
  static Ref<Texture> createRenderTarget(Size size, int msaa = 1);

  [[nodiscard]] Size getSize() const { return size_; }
  [[nodiscard]] bool isRenderTarget() const { return image_.getSize().isEmpty(); }
  [[nodiscard]] int getMsaa() const { return msaa_; }
  /// Empty for a render target.
  [[nodiscard]] const Image& getImage() const { return image_; }

 private:
  Texture(Size size, Image image, int msaa);

  Size size_;
  Image image_;
  int msaa_;
};

}  // namespace marsh
