#include "video/light_clusters.h"

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include <algorithm>
#include <cmath>
#include <utility>

namespace marsh {
namespace {

using shaders::kClusterColumns;
using shaders::kClusterRows;
using shaders::kClusterSlices;

constexpr int kClusterCount = kClusterColumns * kClusterRows * kClusterSlices;
/// Bounds the lists, to fewer entries than a float can count.
constexpr int kMostClustersOfLight = kClusterCount / 4;

/// A little more than the light's range, for rounding.
float findRadius(const shaders::LocalLight& light) {
  return 1.001f / std::sqrt(light.inverseRangeSquared);
}

float findDepth(const shaders::LocalLight& light, const shaders::ViewUniforms& view) {
  return -glm::dot(light.position, view.cameraBackward);
}

/// In clip space, around a box that is aligned with the camera.
Box project(const glm::vec3& beside, float radius, float nearest, float farthest, const shaders::ViewUniforms& view) {
  Box projected;
  for (int corner = 0; corner < 8; ++corner) {
    const glm::vec3 point = beside + view.cameraRight * ((corner & 1) != 0 ? radius : -radius) +
                            view.cameraUp * ((corner & 2) != 0 ? radius : -radius) -
                            view.cameraBackward * ((corner & 4) != 0 ? farthest : nearest);
    const glm::vec4 clip = view.viewProjection * glm::vec4(point, 1.0f);
    projected.add(glm::vec3(clip) / std::max(clip.w, 1e-20f));
  }
  return projected;
}

glm::ivec2 toCell(const glm::vec3& clip) {
  constexpr glm::vec2 kCounts(kClusterColumns, kClusterRows);
  return glm::clamp((glm::vec2(clip) * 0.5f + 0.5f) * kCounts, glm::vec2(0.0f), kCounts - 1.0f);
}

}  // namespace

void LightClusters::build(std::vector<shaders::LocalLight>& lights, std::vector<shaders::LocalLight>& shared,
                          shaders::ViewUniforms& uniforms) {
  float nearest = std::numeric_limits<float>::max();
  float farthest = -nearest;
  for (const shaders::LocalLight& light : lights) {
    nearest = std::min(nearest, findDepth(light, uniforms) - findRadius(light));
    farthest = std::max(farthest, findDepth(light, uniforms) + findRadius(light));
  }
  uniforms.clusterNear = uniforms.perspective != 0.0f ? std::max(nearest, 0.0f) : nearest;
  uniforms.clusterInverseDepth = 1.0f / std::max(farthest - uniforms.clusterNear, 1e-20f);

  patches_.clear();
  std::size_t kept = 0;
  for (const shaders::LocalLight& light : lights) {
    const std::size_t earlierPatches = patches_.size();
    if (addPatches(light, kept, uniforms) > kMostClustersOfLight) {
      patches_.resize(earlierPatches);
      shared.push_back(light);
    } else {
      lights[kept++] = light;
    }
  }
  lights.resize(kept);
  writeLists(shared.size());
}

int LightClusters::addPatches(const shaders::LocalLight& light, std::size_t index,
                              const shaders::ViewUniforms& uniforms) {
  const float depth = findDepth(light, uniforms);
  const float radius = findRadius(light);
  const glm::vec3 beside = light.position + uniforms.cameraBackward * depth;
  const auto startOf = [&](int slice) {
    const float root = static_cast<float>(slice) / kClusterSlices;
    return uniforms.clusterNear + root * root / uniforms.clusterInverseDepth;
  };
  int count = 0;
  for (int slice = 0; slice < kClusterSlices; ++slice) {
    const float nearest = std::max(startOf(slice), depth - radius);
    const float farthest = std::min(startOf(slice + 1), depth + radius);
    if (!(nearest <= farthest)) continue;
    const float gap = std::clamp(depth, nearest, farthest) - depth;
    const Box box =
        project(beside, std::sqrt(std::max(radius * radius - gap * gap, 0.0f)), nearest, farthest, uniforms);
    if (!(box.min.x <= 1.0f && box.max.x >= -1.0f && box.min.y <= 1.0f && box.max.y >= -1.0f)) continue;
    const Patch& patch = patches_.emplace_back(Patch{toCell(box.min), toCell(box.max), slice, index});
    count += (patch.last.x - patch.first.x + 1) * (patch.last.y - patch.first.y + 1);
  }
  return count;
}

void LightClusters::writeLists(std::size_t firstLight) {
  const auto forEachCluster = [this](const auto& visit) {
    for (const Patch& patch : patches_) {
      for (int y = patch.first.y; y <= patch.last.y; ++y) {
        const int row = (patch.slice * kClusterRows + y) * kClusterColumns;
        for (int x = patch.first.x; x <= patch.last.x; ++x) visit(data_[row + x], patch.light);
      }
    }
  };
  data_.assign(kClusterCount, glm::vec4(0.0f));
  forEachCluster([](glm::vec4& list, std::size_t /*light*/) { ++list.y; });
  float end = kClusterCount;
  for (glm::vec4& list : data_) {
    list.x = end;
    end += std::exchange(list.y, 0.0f);
  }
  data_.resize(static_cast<std::size_t>(end));
  forEachCluster([&](glm::vec4& list, std::size_t light) {
    data_[static_cast<std::size_t>(list.x + list.y++)].x =
        static_cast<float>((firstLight + light) * shaders::kLocalLightLength);
  });
}

}  // namespace marsh
