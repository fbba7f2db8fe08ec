#include <marshlight/scene/point_cloud_node.h>

#include <algorithm>

#include "core/fail.h"
#include "scene/nodes/linear_colors.h"
#include "scene/nodes/point_sorter.h"

namespace marsh {
namespace {

constexpr std::size_t kChunkLength = 16'384;

}  // namespace

struct PointCloudNode::State {
  [[nodiscard]] std::span<const Ref<Mesh>> getChunks() const {
    return std::span(meshes).first((pointCount + kChunkLength - 1) / kChunkLength);
  }

  void addChunk(std::span<const CloudPoint> points, bool colored) {
    scratch.positions.resize(points.size());
    scratch.colors.resize(colored ? points.size() : 0);
    std::ranges::transform(points, scratch.positions.begin(), &CloudPoint::position);
    if (colored) std::ranges::transform(points, scratch.colors.begin(), LinearColors(), &CloudPoint::color);
    const std::size_t chunk = getChunks().size();
    if (chunk < meshes.size()) {
      meshes[chunk]->update(scratch);
    } else {
      meshes.push_back(Mesh::create(scratch));
    }
    pointCount += points.size();
    bounds.add(meshes[chunk]->getBounds());
  }

  PointSorter sorter;
  MeshData scratch{.topology = Topology::Points};
  /// The chunks, and then spare meshes from a larger cloud.
  std::vector<Ref<Mesh>> meshes;
  std::size_t pointCount = 0;
  Box bounds;
};

Ref<PointCloudNode> PointCloudNode::create(std::span<const glm::vec3> positions, std::span<const Color> colors) {
  Ref<PointCloudNode> cloud = new PointCloudNode;
  cloud->setPoints(positions, colors);
  // A cloud that is never replaced has no more use for the sorter's memory.
  cloud->state_->sorter = {};
  return cloud;
}

PointCloudNode::PointCloudNode()
    : state_(std::make_unique<State>()),
      material_(Material::create({.shading = Shading::Unlit, .pointSize = 2.0f, .castsShadows = false})) {}

PointCloudNode::~PointCloudNode() = default;

void PointCloudNode::setPoints(std::span<const glm::vec3> positions, std::span<const Color> colors) {
  if (!colors.empty() && colors.size() != positions.size()) {
    fail("PointCloudNode: {} colours for {} positions", colors.size(), positions.size());
  }
  if (positions.size() > kMaxCloudPoints) {
    fail("PointCloudNode: {} points are more than the limit of {}", positions.size(), kMaxCloudPoints);
  }
  const std::span<const CloudPoint> points = state_->sorter.sort(positions, colors);
  state_->pointCount = 0;
  state_->bounds = {};
  for (std::size_t first = 0; first < points.size(); first += kChunkLength) {
    state_->addChunk(points.subspan(first, std::min(kChunkLength, points.size() - first)), !colors.empty());
  }
}

std::size_t PointCloudNode::getPointCount() const {
  return state_->pointCount;
}

void PointCloudNode::setPointSize(float pixels) {
  if (!(pixels >= 1.0f && pixels <= 64.0f)) {
    fail("PointCloudNode::setPointSize: the size must be from 1 to 64 pixels, not {}", pixels);
  }
  material_->pointSize = pixels;
}

Box PointCloudNode::getLocalBounds() const {
  return state_->bounds;
}

void PointCloudNode::visitMeshes(const MeshVisitor& visit) const {
  const glm::mat4x3 world(getWorldTransform());
  std::size_t part = 0;
  for (const Ref<Mesh>& chunk : state_->getChunks()) visit({*chunk, material_.get(), world, {}, part++});
}

void PointCloudNode::draw(DrawContext& context) {
  const glm::mat4x3 world(getWorldTransform());
  for (const Ref<Mesh>& chunk : state_->getChunks()) {
    if (context.isInView(chunk->getBounds().transformed(world))) context.draw(*chunk, *material_);
  }
}

}  // namespace marsh
