#pragma once

#include <marshlight/device/creation_parameters.h>
#include <marshlight/device/device.h>
#include <marshlight/video/video_driver.h>

#include <functional>
#include <random>

#include "support/images.h"
#include "video/shapes.h"

namespace marsh::test {

inline constexpr Color kBlack{0, 0, 0};
inline constexpr Color kWhite{255, 255, 255};
inline constexpr Color kRed{255, 0, 0};
inline constexpr Color kGreen{0, 255, 0};
inline constexpr Color kBlue{0, 0, 255};
inline constexpr Color kClear{0, 0, 0, 0};

/// A headless device. Any warning or error that it logs fails the test.
Ref<Device> openDevice(CreationParameters parameters);

/// The stored colour for opaque linear light, by the formula of IEC 61966-2-1.
Color encode(const glm::dvec3& linear);
glm::dvec3 decode(Color color);

Ref<Material> unlit(const glm::vec4& color = glm::vec4(1.0f), AlphaMode alphaMode = AlphaMode::Opaque);
Ref<Texture> solidTexture(Color color);

/// A seeded source of numbers.
class Dice {
 public:
  explicit Dice(unsigned seed) : engine_(seed) {}

  float between(float low, float high) { return low + (high - low) * static_cast<float>(engine_() >> 8) * 0x1p-24f; }
  glm::vec3 inCube(float low, float high) { return {between(low, high), between(low, high), between(low, high)}; }
  glm::mat4 rotation();
  Color color();
  Image noise(Size size);

 private:
  std::mt19937 engine_;
};

/// Runs each test on every driver that draws. The view starts orthographic, with no light and no tone mapping.
class Canvas : public testing::TestWithParam<DriverType> {
 public:
  /// The picture of one frame.
  Image render(const std::function<void()>& draws);
  Image render(const MeshData& data, const Material& material, const glm::mat4& transform = glm::mat4(1.0f));
  /// The picture of a square that fills the starting view.
  Image renderSquare(const Material& material);
  void drawSquare(const Material& material, const glm::mat4& transform = glm::mat4(1.0f));

  /// The point of the starting view at `x`, `y` pixels from the top left corner.
  [[nodiscard]] glm::vec3 at(float x, float y) const;
  /// The centre of a pixel, from -1 to 1 with Y up.
  [[nodiscard]] glm::dvec2 centerOf(int x, int y) const;
  /// Shrinks the square to one pixel of the starting view.
  [[nodiscard]] glm::mat4 onPixel(int x, int y) const;
  /// An image of the screen's size.
  [[nodiscard]] Image expect(const std::function<Color(int x, int y)>& colorAt) const;
  [[nodiscard]] Image filled(Color color) const { return Image(driver.getScreenSize(), color); }

  Ref<Device> device = openDevice({.driver = GetParam(), .size = {64, 64}});
  VideoDriver& driver = device->getVideoDriver();
  View view{.projection = flatProjection(), .environmentIntensity = 0.0f, .toneMapping = ToneMapping::None};
  Color background = kBlack;
};

inline std::string nameDriver(const testing::TestParamInfo<DriverType>& test) {
  return std::string(toString(test.param));
}

}  // namespace marsh::test

#define MARSHLIGHT_ON_EVERY_DRIVER(Suite)                                                                          \
  INSTANTIATE_TEST_SUITE_P(, Suite, testing::Values(DriverType::OpenGL, DriverType::Vulkan, DriverType::Software), \
                           nameDriver)
