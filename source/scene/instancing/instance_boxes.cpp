#include "scene/instancing/instance_boxes.h"

#include <algorithm>

#include "scene/affine.h"

namespace marsh {
namespace {

constexpr std::size_t kQuadsPerRun = InstanceBoxes::kRunLength / kLanes;

Float4 absLanes(Float4 lanes) {
  return maxLanes(lanes, -lanes);
}

Box toBox(Float4 low, Float4 high) {
  return {{low[0], low[1], low[2]}, {high[0], high[1], high[2]}};
}

}  // namespace

void InstanceBoxes::markChanged(std::size_t instance) {
  if (instance / kRunLength < runs_.size()) runs_[instance / kRunLength].changed = true;
  changed_ = true;
}

void InstanceBoxes::markAllChanged() {
  runs_.clear();
  changed_ = true;
}

void InstanceBoxes::update(const Box& meshBounds, std::span<const glm::mat4x3> transforms) {
  if (meshBounds.min != meshBounds_.min || meshBounds.max != meshBounds_.max) markAllChanged();
  if (!changed_) return;
  meshBounds_ = meshBounds;
  runs_.resize((transforms.size() + kRunLength - 1) / kRunLength);
  boxes_.resize((transforms.size() + kLanes - 1) / kLanes);
  bounds_ = {};
  for (std::size_t run = 0; run < runs_.size(); ++run) {
    const std::size_t first = run * kRunLength;
    if (runs_[run].changed) measure(run, transforms.subspan(first, std::min(kRunLength, transforms.size() - first)));
    bounds_.add(runs_[run].bounds);
  }
  changed_ = false;
}

std::span<const BoxQuad> InstanceBoxes::getBoxes(std::size_t run) const {
  const std::size_t first = run * kQuadsPerRun;
  return std::span(boxes_).subspan(first, std::min(kQuadsPerRun, boxes_.size() - first));
}

void InstanceBoxes::measure(std::size_t run, std::span<const glm::mat4x3> transforms) {
  const glm::vec3 center = meshBounds_.getCenter();
  const glm::vec3 half = meshBounds_.getSize() * 0.5f;
  BoxQuad* const quads = &boxes_[run * kQuadsPerRun];
  quads[(transforms.size() - 1) / kLanes] = {};
  Float4 runLow = splat(BoxQuad::kInfinity);
  Float4 runHigh = -runLow;
  for (std::size_t index = 0; index < transforms.size(); ++index) {
    const WorldColumns axes = WorldColumns::load(transforms[index]);
    const Float4 middle = transformDirection(axes, center) + axes.origin;
    const Float4 reach = transformDirection({absLanes(axes.x), absLanes(axes.y), absLanes(axes.z), axes.origin}, half);
    Float4 low = middle - reach;
    Float4 high = middle + reach;
    if ((toBits(high - low < BoxQuad::kInfinity) & 7U) != 7U) [[unlikely]] {
      low = splat(BoxQuad::kInfinity);
      high = -low;
    }
    quads[index / kLanes].set(index % kLanes, toBox(low, high));
    runLow = minLanes(runLow, low);
    runHigh = maxLanes(runHigh, high);
  }
  runs_[run] = {toBox(runLow, runHigh), false};
}

}  // namespace marsh
