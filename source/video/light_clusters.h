#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "shaders/interface.h"

namespace marsh {

/// For each cluster of a view, the lights whose range may reach it.
class LightClusters {
 public:
  /// `lights` all have a range. Those that reach much of the view move to the end of `shared`, and the lists count on
  /// the rest being stored after those. Writes the clusters' depths to `uniforms`.
  void build(std::vector<shaders::LocalLight>& lights, std::vector<shaders::LocalLight>& shared,
             shaders::ViewUniforms& uniforms);
  /// As shaders/interface.h lays it out.
  [[nodiscard]] std::span<const glm::vec4> getData() const { return data_; }

 private:
  /// The clusters of one slice that one light reaches.
  struct Patch {
    glm::ivec2 first;
    glm::ivec2 last;
    int slice;
    std::size_t light;
  };

  /// Returns the number of clusters.
  int addPatches(const shaders::LocalLight& light, std::size_t index, const shaders::ViewUniforms& uniforms);
  void writeLists(std::size_t firstLight);

  std::vector<Patch> patches_;
  std::vector<glm::vec4> data_;
};

}  // namespace marsh
