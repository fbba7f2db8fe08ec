#pragma once

#include <marshlight/assets/image.h>
#include <marshlight/assets/mesh_data.h>
#include <marshlight/video/driver_type.h>

#include <glm/ext/quaternion_float.hpp>

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace marsh {
class SceneManager;
}

namespace marsh::bench {

struct Settings {
  Size size{1280, 720};
  std::uint32_t seed = 1;
  /// Multiplies the number of objects.
  double scale = 1.0;
  int rounds = 9;
  int threads = 0;
  SimdLevel simd = SimdLevel::Best;
  /// The model of the `pbr` workload.
  std::string model;
};

/// One program's way to draw a workload.
class Contender {
 public:
  explicit Contender(std::string name) : name_(std::move(name)) {}
  virtual ~Contender() = default;

  [[nodiscard]] const std::string& getName() const { return name_; }
  /// Draws the whole frame and waits for it. The camera moves with `frame`, so no two are alike.
  virtual void draw(int frame) = 0;
  virtual Image readPixels() = 0;

 private:
  std::string name_;
};

/// Copies of one textured mesh, lit by the sun and an ambient light, with Lambert's law and no tone mapping.
struct LitObjects {
  struct Object {
    glm::vec3 position;
    glm::quat rotation;
  };

  static constexpr Color kBackground = Color::fromRgb(0x203040);
  static constexpr float kFieldOfView = 0.8f;
  static constexpr float kNearPlane = 1.0f;
  static constexpr float kFarPlane = 1000.0f;
  static constexpr float kAmbient = 0.15f;
  /// What a white surface that faces the sun reflects.
  static constexpr float kSunlight = 0.85f;
  static constexpr glm::vec3 kTowardsSun{0.36f, 0.8f, 0.48f};

  /// The camera looks at the origin.
  [[nodiscard]] glm::vec3 cameraAt(int frame) const;

  MeshData mesh;
  Image texture;
  std::vector<Object> objects;
  float cameraDistance = 0.0f;
};

/// Fills a scene, and returns what moves its camera for a frame.
using SceneBuilder = std::function<std::function<void(int frame)>(SceneManager& scene)>;

std::unique_ptr<Contender> createEngineContender(DriverType driver, const Settings& settings,
                                                 const SceneBuilder& build);
std::unique_ptr<Contender> createPlainGlContender(const LitObjects& scene, Size size);

}  // namespace marsh::bench
