#include <marshlight/video/mesh.h>

#include <glm/common.hpp>

#include <algorithm>
#include <utility>

#include "core/fail.h"
#include "core/finite.h"
#include "video/backend.h"

namespace marsh {
namespace {

std::size_t countCorners(const MeshData& data) {
  return data.indices.empty() ? data.positions.size() : data.indices.size();
}

void checkLengths(const char* call, const MeshData& data) {
  const std::size_t vertexCount = data.positions.size();
  const auto checkLength = [&](std::string_view name, std::size_t length) {
    if (length != 0 && length != vertexCount) fail("{}: {} {} for {} positions", call, length, name, vertexCount);
  };
  checkLength("normals", data.normals.size());
  checkLength("tangents", data.tangents.size());
  checkLength("texCoords", data.texCoords.size());
  checkLength("secondTexCoords", data.secondTexCoords.size());
  checkLength("colors", data.colors.size());
  checkLength("joints", data.joints.size());
  if (data.joints.size() != data.jointWeights.size()) {
    fail("{}: {} jointWeights for {} joints", call, data.jointWeights.size(), data.joints.size());
  }
  for (const MorphTarget& target : data.morphTargets) {
    checkLength("positions of a morph target", target.positions.size());
    checkLength("normals of a morph target", target.normals.size());
    checkLength("tangents of a morph target", target.tangents.size());
  }
  if (data.customAttributes.size() > kMaxCustomAttributes) {
    fail("{}: {} custom attributes; the most is {}", call, data.customAttributes.size(), kMaxCustomAttributes);
  }
  for (const CustomAttribute& attribute : data.customAttributes) checkLength(attribute.name, attribute.values.size());
}

void checkPosing(const char* call, const MeshData& data) {
  for (const glm::vec4& weights : data.jointWeights) {
    if (!isFinite(weights) || std::min({weights.x, weights.y, weights.z, weights.w}) < 0.0f) {
      fail("{}: a joint weight of vertex {} is negative or not finite", call, &weights - data.jointWeights.data());
    }
  }
  for (const MorphTarget& target : data.morphTargets) {
    for (const auto* offsets : {&target.positions, &target.normals, &target.tangents}) {
      if (!std::ranges::all_of(*offsets, [](const glm::vec3& offset) { return isFinite(offset); })) {
        fail("{}: morph target {} has an offset that is not finite", call, &target - data.morphTargets.data());
      }
    }
  }
}

/// Returns the bounds of data that is fit to draw.
Box validate(const char* call, const MeshData& data) {
  checkLengths(call, data);
  checkPosing(call, data);
  if (countCorners(data) % cornersOf(data.topology) != 0) {
    fail("{}: the last primitive is incomplete: {} {} are not a multiple of {}", call, countCorners(data),
         data.indices.empty() ? "vertices" : "indices", cornersOf(data.topology));
  }
  const std::size_t vertexCount = data.positions.size();
  for (const std::uint32_t index : data.indices) {
    if (index >= vertexCount) fail("{}: index {} is out of range for {} vertices", call, index, vertexCount);
  }
  Box bounds;
  for (const glm::vec3& position : data.positions) {
    if (!isFinite(position)) fail("{}: position {} is not finite", call, &position - data.positions.data());
    bounds = {glm::min(bounds.min, position), glm::max(bounds.max, position)};
  }
  return bounds;
}

}  // namespace

Ref<Mesh> Mesh::create(MeshData data, float margin) {
  if (!std::isfinite(margin) || margin < 0.0f) fail("Mesh::create: the margin must be 0 or more, not {}", margin);
  return {new Mesh(std::move(data), margin)};
}

Mesh::Mesh(MeshData data, float margin)
    : data_(std::move(data)), margin_(margin), bounds_(widen(validate("Mesh::create", data_))) {
  prepareToPose();
}

Box Mesh::widen(const Box& box) const {
  return {box.min - margin_, box.max + margin_};
}

void Mesh::update(const MeshData& data) {
  const Box bounds = widen(validate("Mesh::update", data));
  ++revision_;
  try {
    data_ = data;
    bounds_ = bounds;
    prepareToPose();
  } catch (...) {
    // Memory ran out half way, and the attributes no longer match.
    data_ = {};
    bounds_ = {};
    prepareToPose();
    throw;
  }
}

std::size_t Mesh::getPrimitiveCount() const {
  return countCorners(data_) / cornersOf(data_.topology);
}

}  // namespace marsh
