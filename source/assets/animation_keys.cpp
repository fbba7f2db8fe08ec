#include "assets/animation_keys.h"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>

#include "assets/finite.h"
#include "core/fail.h"

namespace marsh {
namespace {

using Property = ModelData::Channel::Property;

/// A spline's numbers times the span of its keys stay below this, so that no sum of them overflows.
constexpr double kLargestSplineTerm = 1e37;

void checkSplineRange(const ModelData::Channel& channel) {
  float largest = 1.0f;
  for (const float value : channel.values) largest = std::max(largest, std::abs(value));
  const double span = double{channel.times.back()} - channel.times.front();
  if (largest * std::max(span, 1.0) > kLargestSplineTerm) fail("has a spline whose values would overflow");
}

void checkKeyTargets(const ModelData::Channel& channel, std::size_t width) {
  if (channel.property != Property::MorphWeights ||
      channel.interpolation == ModelData::Channel::Interpolation::CubicSpline) {
    fail("has keyTargets, which are only for morph weights that are not a spline");
  }
  if (channel.keyTargets.size() != channel.times.size()) {
    fail("has {} keyTargets for {} keys", channel.keyTargets.size(), channel.times.size());
  }
  if (const std::size_t highest = std::ranges::max(channel.keyTargets); highest >= width) {
    fail("has a key for morph target {}, but its node has {}", highest, width);
  }
}

}  // namespace

std::size_t getWidth(Property property, const ModelData::Node& node) {
  if (property == Property::MorphWeights) return node.morphWeights.size();
  return property == Property::Rotation ? 4 : 3;
}

bool normalizeQuaternion(float* xyzw) {
  const double length = glm::length(glm::dvec4(xyzw[0], xyzw[1], xyzw[2], xyzw[3]));
  if (length == 0.0) return false;
  for (int i = 0; i < 4; ++i) xyzw[i] = static_cast<float>(xyzw[i] / length);
  return true;
}

void prepareKeys(ModelData::Channel& channel, std::size_t width) {
  const std::size_t keyCount = channel.times.size();
  const bool isSpline = channel.interpolation == ModelData::Channel::Interpolation::CubicSpline;
  const std::size_t valueWidth = channel.keyTargets.empty() ? width : 1;
  const std::size_t stride = isSpline ? 3 * valueWidth : valueWidth;
  if (width == 0) fail("moves the morph weights of a node that has none");
  if (keyCount == 0) fail("has no keys");
  if (!channel.keyTargets.empty()) checkKeyTargets(channel, width);
  if (channel.values.size() != keyCount * stride) {
    fail("has {} numbers, but its {} keys need {}", channel.values.size(), keyCount, keyCount * stride);
  }
  if (!areFinite(channel.times) || !areFinite(channel.values)) fail("has a number that is not finite");
  if (const auto early = std::ranges::is_sorted_until(channel.times); early != channel.times.end()) {
    fail("has keys out of order: {} s comes after {} s", *early, *(early - 1));
  }
  if (isSpline) checkSplineRange(channel);
  if (channel.property != Property::Rotation) return;

  for (std::size_t key = 0; key < keyCount; ++key) {
    float* const rotation = &channel.values[key * stride + (isSpline ? width : 0)];
    if (std::all_of(rotation, rotation + 4, [](float part) { return part == 0.0f; })) {
      fail("has a rotation of zero length at key {}", key);
    }
    if (!isSpline) normalizeQuaternion(rotation);
  }
}

}  // namespace marsh
