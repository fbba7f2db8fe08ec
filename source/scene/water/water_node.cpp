#include <marshlight/scene/water_node.h>

#include <glm/matrix.hpp>

#include <algorithm>
#include <array>
#include <numbers>

#include "core/fail.h"
#include "core/finite.h"
#include "water.glsl.h"

namespace marsh {
namespace {

constexpr double kTurn = 2.0 * std::numbers::pi;
constexpr double kGravity = 9.81;
/// The angle of each wave from the wind. Each is shorter than the one before by kShortening.
constexpr std::array kWaveAngles{0.0, 0.75, -0.6, 1.35, -1.2, 0.3, 2.1, -0.25, -1.9, 1.0};
constexpr double kShortening = 0.72;
constexpr int kRaisedWaves = 3;
constexpr float kCellsInWave = 6.0f;
constexpr float kMaxCells = 96.0f;
/// Enough for a split screen.
constexpr std::size_t kMaxTargets = 4;

float findCellSize(const WaterOptions& options) {
  return options.waveLength * static_cast<float>(std::pow(kShortening, kRaisedWaves - 1)) / kCellsInWave;
}

/// Wide water is flat, and has its waves in the shading alone: a coarse grid would show false ones.
bool isRaised(const WaterOptions& options) {
  return options.waveHeight > 0.0f && std::max(options.size.x, options.size.y) <= findCellSize(options) * kMaxCells;
}

glm::uvec2 countCells(const WaterOptions& options) {
  return isRaised(options) ? glm::uvec2(glm::floor(options.size / findCellSize(options))) + 1u : glm::uvec2(1);
}

Ref<Mesh> makeGrid(glm::vec2 size, glm::uvec2 cells) {
  MeshData grid;
  for (std::uint32_t row = 0; row <= cells.y; ++row) {
    for (std::uint32_t column = 0; column <= cells.x; ++column) {
      const glm::vec2 place = (glm::vec2(column, row) / glm::vec2(cells) - 0.5f) * size;
      const auto corner = static_cast<std::uint32_t>(grid.positions.size());
      const std::uint32_t below = corner + cells.x + 1;
      grid.positions.emplace_back(place.x, 0.0f, place.y);
      if (row < cells.y && column < cells.x) {
        grid.indices.insert(grid.indices.end(), {corner, below, below + 1, corner, below + 1, corner + 1});
      }
    }
  }
  return Mesh::create(std::move(grid));
}

void check(const WaterOptions& options) {
  const glm::vec4 waves(options.waveHeight, options.waveLength, options.waveSpeed, options.waveDirection);
  if (!isFinite(waves) || !isFinite(options.color) ||
      !isFinite(glm::vec4(options.size, options.distortion, options.reflectionScale))) {
    fail("WaterNode: an option is not finite");
  }
  if (options.size.x <= 0.0f || options.size.y <= 0.0f) fail("WaterNode: each side of size must be above 0");
  if (options.waveLength < 1e-6f || options.waveHeight < 0.0f) {
    fail("WaterNode: waveLength must be above 0, and waveHeight 0 or more");
  }
  if (options.reflectionScale < 0.0f || options.reflectionScale > 1.0f) {
    fail("WaterNode: reflectionScale must be from 0 to 1, not {}", options.reflectionScale);
  }
}

/// The unit normal of the node's XZ plane, which is not finite where the node is scaled flat.
glm::vec3 findUp(const glm::mat4& world) {
  return glm::normalize(glm::cross(glm::vec3(world[2]), glm::vec3(world[0])));
}

glm::mat4 mirrorIn(const glm::vec4& plane) {
  return glm::mat4(1.0f) - 2.0f * glm::outerProduct(glm::vec4(glm::vec3(plane), 0.0f), plane);
}

}  // namespace

Ref<WaterNode> WaterNode::create(const WaterOptions& options) {
  return new WaterNode(options);
}

WaterNode::WaterNode(const WaterOptions& options) {
  material_->name = "water";
  material_->doubleSided = true;
  material_->castsShadows = false;
  material_->setShader(shaders::createWaterShader());
  setOptions(options);
}

void WaterNode::setOptions(const WaterOptions& options) {
  check(options);
  if (!mesh_ || options.size != options_.size || countCells(options) != countCells(options_)) {
    mesh_ = makeGrid(options.size, countCells(options));
  }
  options_ = options;
  material_->alphaMode = options.color.a < 1.0f ? AlphaMode::Blend : AlphaMode::Opaque;
  material_->setParameter("raisedWaves", isRaised(options) ? kRaisedWaves : 0);
  material_->setParameter("distortion", options.distortion);
}

Box WaterNode::getLocalBounds() const {
  const glm::vec3 corner(options_.size.x / 2.0f, options_.waveHeight * kRaisedWaves, options_.size.y / 2.0f);
  return {-corner, corner};
}

void WaterNode::visitMeshes(const MeshVisitor& visit) const {
  visit({*mesh_, material_.get(), glm::mat4x3(getWorldTransform())});
}

Ref<Texture> WaterNode::findTarget(Size size) {
  auto found = std::ranges::find(targets_, size, [](const Ref<Texture>& target) { return target->getSize(); });
  if (found == targets_.end()) {
    if (targets_.size() == kMaxTargets) targets_.pop_back();
    found = targets_.insert(targets_.end(), Texture::createRenderTarget(size));
  }
  std::rotate(targets_.begin(), found, found + 1);
  return targets_.front();
}

void WaterNode::prepare(const PrepareContext& context) {
  reflectedView_.reset();
  const glm::mat4 world = getWorldTransform();
  const glm::vec3 up = findUp(world);
  if (options_.reflectionScale == 0.0f || !isFinite(up)) return;
  glm::vec4 plane(up, -glm::dot(up, glm::vec3(world[3])));
  if (glm::dot(plane, glm::vec4(context.getCameraPosition(), 1.0f)) < 0.0f) plane = -plane;

  View view = context.getView();
  view.view *= mirrorIn(plane);
  // What is beyond the surface must not show in it. With all planes in use, the last makes room.
  std::array<glm::vec4, kMaxClipPlanes> planes{plane};
  const std::size_t kept = std::min(view.clipPlanes.size(), planes.size() - 1);
  std::copy_n(view.clipPlanes.begin(), kept, planes.begin() + 1);
  view.clipPlanes = std::span(planes).first(kept + 1);

  const auto scale = [&](int side) {
    return static_cast<int>(std::ceil(static_cast<float>(side) * options_.reflectionScale));
  };
  const Ref<Texture> target = findTarget({scale(view.viewport.width), scale(view.viewport.height)});
  context.drawScene(target, view);
  material_->setTexture("reflection", target, {.wrapU = Wrap::Mirror, .wrapV = Wrap::Mirror});
  reflectedView_ = view.projection * context.getView().view;
}

void WaterNode::setWaves(float time) {
  double share = 1.0;
  for (std::size_t index = 0; index < kWaveAngles.size(); ++index, share *= kShortening) {
    const double number = kTurn / (options_.waveLength * share);
    const double angle = options_.waveDirection + kWaveAngles[index];
    const double travel = std::sqrt(kGravity * number) * options_.waveSpeed * time;
    // Reduced here, since a float has too few digits for it after some hours.
    const double phase = std::fmod(2.4 * static_cast<double>(index) - travel, kTurn);
    material_->setParameter(
        "waves", glm::vec4(number * std::cos(angle), -number * std::sin(angle), options_.waveHeight * share, phase),
        index);
  }
}

void WaterNode::setLight(const View& view) {
  glm::vec3 sunlight(0.0f);
  glm::vec3 towardsSun(0.0f, 1.0f, 0.0f);
  const glm::vec3 up = findUp(getWorldTransform());
  glm::vec3 diffuse = view.ambientLight + view.environmentIntensity;
  for (const Light& light : view.lights) {
    if (light.type != LightType::Directional) continue;
    const glm::vec3 towardsLight = -glm::normalize(light.direction);
    const float cosine = glm::dot(towardsLight, up);
    if (!(cosine > 0.0f)) continue;
    const glm::vec3 illuminance = light.color * light.intensity;
    diffuse += illuminance * (cosine * std::numbers::inv_pi_v<float>);
    if (glm::length(illuminance) > glm::length(sunlight)) {
      sunlight = illuminance;
      towardsSun = towardsLight;
    }
  }
  material_->baseColor = options_.color * glm::vec4(diffuse * view.exposure, 1.0f);
  material_->setParameter("sunlight", sunlight * view.exposure);
  material_->setParameter("towardsSun", towardsSun);
  material_->setParameter("sky", glm::min(diffuse * view.exposure, 1.0f) * glm::vec3(0.45f, 0.6f, 0.8f));
}

void WaterNode::draw(DrawContext& context) {
  const View& view = context.getView();
  const glm::mat4 world = getWorldTransform();
  if (context.isShadowOnly() || !isFinite(findUp(world))) return;
  setWaves(view.time);
  setLight(view);
  material_->setParameter("alongX", glm::normalize(glm::vec3(world[0])));
  material_->setParameter("alongZ", glm::normalize(glm::vec3(world[2])));
  material_->setParameter("up", findUp(world));
  // In another node's mirror, the reflection that was prepared is for the wrong camera.
  material_->setParameter("hasReflection", reflectedView_ == view.projection * view.view);
  context.draw(*mesh_, *material_);
}

}  // namespace marsh
