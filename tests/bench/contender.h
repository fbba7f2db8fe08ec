#pragma once

#include <marshlight/assets/image.h>
#include <marshlight/video/driver_type.h>

#include <cstdint>
#include <memory>
#include <string>
#include <variant>
#include <vector>

namespace marsh::bench {

struct Settings {
  Size size{1280, 720};
  std::uint32_t seed = 1;
  /// Multiplies the number of objects.
  double scale = 1.0;
  int rounds = 9;
  int threads = 0;
  SimdLevel simd = SimdLevel::Best;
  /// The model of the `pbr` workloads.
  std::string model;
};

/// How many nodes were left after culling.
using NodeCount = std::size_t;
/// How far each ray went, or infinity for one that hit nothing.
using HitDistances = std::vector<float>;
struct TriangleCorner {
  glm::vec3 position{};
  glm::vec3 normal{};
  glm::vec2 texCoord{};
};
/// Three for each triangle that was loaded, in the file's order.
using TriangleCorners = std::vector<TriangleCorner>;
/// What a frame led to, by which contenders are shown to do the same work.
using Outcome = std::variant<Image, NodeCount, HitDistances, TriangleCorners>;

/// One program's way to do a workload.
class Contender {
 public:
  explicit Contender(std::string name) : name_(std::move(name)) {}
  virtual ~Contender() = default;

  [[nodiscard]] const std::string& getName() const { return name_; }
  /// If any contender of a workload says so, a turn is one frame and not several.
  [[nodiscard]] virtual bool isSlow() const { return false; }
  /// Does all the work of a frame and waits for it. The camera or the rays move with `frame`, so no two are alike.
  /// Frames count up from 0.
  virtual void run(int frame) = 0;
  /// Of the last frame.
  virtual Outcome readOutcome() = 0;
  /// Whether it cannot be made to light a scene as we do, so that only the outlines of the pictures must agree.
  [[nodiscard]] virtual bool hasOwnLighting() const { return false; }

 private:
  std::string name_;
};

}  // namespace marsh::bench
