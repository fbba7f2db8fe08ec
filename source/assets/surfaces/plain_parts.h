#pragma once

#include <marshlight/assets/model_data.h>

#include <algorithm>
#include <map>
#include <span>
#include <tuple>

#include "assets/load_context.h"

namespace marsh {

/// About what a node, a mesh or a material takes once it is in a scene, whatever its contents.
inline constexpr std::size_t kBytesPerModelItem = 1024;

/// Makes room to append `more` items, and spends what that takes.
template <class Item>
void reserveWithin(Budget& budget, std::vector<Item>& items, std::size_t more) {
  if (items.capacity() - items.size() >= more) [[likely]] {
    return;
  }
  const std::size_t capacity = std::max(items.size() + more, 2 * items.capacity());
  budget.spend((capacity - items.capacity()) * sizeof(Item));
  items.reserve(capacity);
}

/// Takes vertex colours from sRGB, in which 1 is full, to linear light. They are clamped, and NaN counts as full. An
/// alpha that is 0 everywhere was never set, and becomes 1.
void convertVertexColors(std::span<glm::vec4> colors, JobPool& jobs);

/// The look of a surface whose file says nothing about it.
MaterialProperties getPlainProperties();

/// Adds materials to a model for meshes that have none, each only once.
class PlainMaterials {
 public:
  explicit PlainMaterials(ModelData& model) : model_(model) {}

  /// The index of a material that shows the mesh, with any texture.
  std::size_t choose(const MeshData& mesh, std::optional<std::size_t> texture = {});

 private:
  ModelData& model_;
  std::map<std::tuple<std::optional<std::size_t>, bool, bool, bool>, std::size_t> known_;
};

}  // namespace marsh
