#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace marsh {

/// Gives one vertex to the corners that have the same position and the same `Traits`.
template <class Traits>
class VertexJoiner {
 public:
  struct Vertex {
    std::uint32_t position;
    /// The vertex that was added before this one at the same position.
    std::uint32_t older;
    Traits traits;
  };

  /// It takes four bytes for each position.
  explicit VertexJoiner(std::size_t positionCount) : newest_(positionCount, kNoVertex) {}

  /// The corner's index into `getVertices`.
  std::uint32_t add(std::uint32_t position, const Traits& traits) {
    std::uint32_t vertex = newest_[position];
    for (int tries = 0; vertex != kNoVertex && tries < kMaxTries; ++tries) {
      if (vertices_[vertex].traits == traits) return vertex;
      vertex = vertices_[vertex].older;
    }
    vertices_.push_back({position, newest_[position], traits});
    return newest_[position] = static_cast<std::uint32_t>(vertices_.size() - 1);
  }

  void reserve(std::size_t vertexCount) { vertices_.reserve(vertexCount); }
  [[nodiscard]] std::span<const Vertex> getVertices() const { return vertices_; }

  /// `read(vertex)` for each of the vertices.
  template <class Read>
  [[nodiscard]] auto gather(const Read& read) const {
    std::vector<decltype(read(vertices_[0]))> values;
    values.reserve(vertices_.size());
    for (const Vertex& vertex : vertices_) values.push_back(read(vertex));
    return values;
  }

  /// Starts another mesh. The time depends on the last mesh alone.
  void clear() {
    for (const Vertex& vertex : vertices_) newest_[vertex.position] = kNoVertex;
    vertices_.clear();
  }

 private:
  static constexpr std::uint32_t kNoVertex = ~0u;
  /// The tip of a cone has any number of vertices. Giving up on the search only makes one more.
  static constexpr int kMaxTries = 32;

  std::vector<std::uint32_t> newest_;
  std::vector<Vertex> vertices_;
};

}  // namespace marsh
