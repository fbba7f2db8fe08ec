#include "drivers/canvas.h"

#include <marshlight/factory/create_device.h>

#include <glm/gtc/quaternion.hpp>

namespace marsh::test {

Ref<Device> openDevice(CreationParameters parameters) {
  parameters.headless = true;
  parameters.logSink = [](LogLevel, std::string_view message) { ADD_FAILURE() << message; };
  return createDevice(parameters);
}

Color encode(const glm::dvec3& linear) {
  const auto toByte = [](double value) {
    const double encoded = value <= 0.0031308 ? 12.92 * value : 1.055 * std::pow(value, 1.0 / 2.4) - 0.055;
    return static_cast<std::uint8_t>(std::lround(std::clamp(encoded, 0.0, 1.0) * 255.0));
  };
  return {toByte(linear.r), toByte(linear.g), toByte(linear.b)};
}

glm::dvec3 decode(Color color) {
  const auto toLinear = [](double byte) {
    return byte / 255.0 <= 0.04045 ? byte / 255.0 / 12.92 : std::pow((byte / 255.0 + 0.055) / 1.055, 2.4);
  };
  return {toLinear(color.r), toLinear(color.g), toLinear(color.b)};
}

Ref<Material> unlit(const glm::vec4& color, AlphaMode alphaMode) {
  return Material::create({.shading = Shading::Unlit, .baseColor = color, .alphaMode = alphaMode});
}

Ref<Texture> solidTexture(Color color) {
  return Texture::create(Image({4, 4}, color));
}

glm::mat4 Dice::rotation() {
  const glm::vec3 axis = inCube(-1.0f, 1.0f);
  return glm::mat4_cast(glm::normalize(glm::quat(between(-1.0f, 1.0f), axis)));
}

Color Dice::color() {
  return Color::fromRgb(engine_());
}

Image Dice::noise(Size size) {
  return makeImage(size, [&](int, int) { return color(); });
}

Image Canvas::render(const std::function<void()>& draws) {
  driver.beginScene(background);
  driver.setView(view);
  draws();
  driver.endScene();
  return driver.readPixels();
}

Image Canvas::render(const MeshData& data, const Material& material, const glm::mat4& transform) {
  return render([&] { driver.drawMesh(*Mesh::create(data), material, transform); });
}

Image Canvas::renderSquare(const Material& material) {
  return render(squareData(), material);
}

void Canvas::drawSquare(const Material& material, const glm::mat4& transform) {
  driver.drawMesh(*Mesh::create(squareData()), material, transform);
}

glm::vec3 Canvas::at(float x, float y) const {
  const Size size = driver.getScreenSize();
  return {x * 2.0f / static_cast<float>(size.width) - 1.0f, 1.0f - y * 2.0f / static_cast<float>(size.height), 0.0f};
}

glm::dvec2 Canvas::centerOf(int x, int y) const {
  return glm::vec2(at(static_cast<float>(x) + 0.5f, static_cast<float>(y) + 0.5f));
}

glm::mat4 Canvas::onPixel(int x, int y) const {
  const Size size = driver.getScreenSize();
  return placed({centerOf(x, y), 0}, 1.0f / glm::vec3(size.width, size.height, 1));
}

Image Canvas::expect(const std::function<Color(int, int)>& colorAt) const {
  return makeImage(driver.getScreenSize(), colorAt);
}

}  // namespace marsh::test
