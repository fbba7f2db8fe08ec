#include <marshlight/scene/instanced_mesh_node.h>

#include <algorithm>
#include <utility>

#include "assets/finite.h"
#include "scene/affine.h"
#include "scene/checks.h"
#include "scene/instancing/instance_boxes.h"

namespace marsh {
namespace {

using RowSet = MeshBlock::RowSet;
constexpr std::size_t kRunLength = InstanceBoxes::kRunLength;
constexpr glm::vec4 kWhite{1.0f};

template <class Value>
void checkAllFinite(const char* call, const char* kind, std::span<const Value> values) {
  if (!areFinite(values)) fail("InstancedMeshNode::{}: a {} is not finite", call, kind);
}

/// `source` may be a part of `target`.
template <class Value>
void copyTo(std::vector<Value>& target, std::span<const Value> source) {
  if (source.size() > target.size()) {
    target.assign(source.begin(), source.end());
    return;
  }
  if (source.data() != target.data()) std::ranges::copy(source, target.begin());
  target.resize(source.size());
}

/// Gathers instances in world space, and draws them some hundreds at a time.
class InstanceStream {
 public:
  InstanceStream(const InstancedMeshNode& node, const glm::mat4x3& world, DrawContext& context, bool shadowOnly)
      : node_(node),
        world_(WorldColumns::load(world)),
        isAtOrigin_(world == glm::mat4x3(1.0f)),
        context_(context),
        shadowOnly_(shadowOnly) {}

  void add(std::size_t run, const RowSet& rows) {
    const std::size_t first = run * kRunLength;
    const std::span<const glm::mat4x3> transforms = node_.getInstanceTransforms();
    const std::span<const glm::vec4> colors = node_.getInstanceColors();
    if (isAtOrigin_ && std::ranges::all_of(rows, [](std::uint64_t word) { return ~word == 0; })) {
      flush();
      submit(&transforms[first], colors.empty() ? nullptr : &colors[first], kRunLength);
      return;
    }
    MeshBlock::forEachRow(rows, [&](std::size_t row) {
      if (!colors.empty()) colors_[count_] = colors[first + row];
      combine(world_, transforms[first + row]).store(worlds_[count_++]);
    });
    if (count_ >= kRunLength) flush();
  }

  void flush() {
    if (count_ == 0) return;
    submit(worlds_.data(), node_.getInstanceColors().empty() ? nullptr : colors_.data(), std::exchange(count_, 0));
  }

 private:
  void submit(const glm::mat4x3* worlds, const glm::vec4* colors, std::size_t count) {
    context_.drawInWorld(*node_.getMesh(), *node_.getMaterial(), {worlds, count},
                         {.colors = {colors, colors ? count : 0}, .shadowOnly = shadowOnly_});
  }

  const InstancedMeshNode& node_;
  WorldColumns world_;
  bool isAtOrigin_;
  DrawContext& context_;
  bool shadowOnly_;
  std::size_t count_ = 0;
  std::array<glm::mat4x3, 2 * kRunLength> worlds_;
  std::array<glm::vec4, 2 * kRunLength> colors_;
};

/// Lists the lights that cast shadows, as they are in the space that `world` starts from.
void listShadowLights(std::span<const Light> lights, const glm::dmat4& world, std::vector<Light>& local) {
  local.clear();
  for (const Light& light : lights) {
    if (light.shadow.enabled) local.push_back(light);
  }
  if (local.empty()) return;
  const glm::dmat4 toLocal = glm::inverse(world);
  for (Light& light : local) {
    light.position = toLocal * glm::dvec4(light.position, 1.0);
    light.direction = toLocal * glm::dvec4(light.direction, 0.0);
  }
}

}  // namespace

glm::mat4x3 makeTransform(const glm::vec3& position, const glm::quat& rotation, const glm::vec3& scale) {
  Placement placement{.rotation = rotation, .position = position, .scale = scale};
  glm::mat4x3 transform;
  refresh(placement, transform, {});
  return transform;
}

Ref<InstancedMeshNode> InstancedMeshNode::create(Ref<Mesh> mesh, Ref<Material> material) {
  return new InstancedMeshNode(std::move(mesh), std::move(material));
}

InstancedMeshNode::InstancedMeshNode(Ref<Mesh> mesh, Ref<Material> material)
    : boxes_(std::make_unique<InstanceBoxes>()) {
  setMesh(std::move(mesh));
  setMaterial(std::move(material));
}

InstancedMeshNode::~InstancedMeshNode() = default;

void InstancedMeshNode::setMesh(Ref<Mesh> mesh) {
  if (!mesh) fail("InstancedMeshNode: the mesh is null");
  mesh_ = std::move(mesh);
}

void InstancedMeshNode::setMaterial(Ref<Material> material) {
  material_ = material ? std::move(material) : Material::create();
}

void InstancedMeshNode::setInstances(std::span<const glm::mat4x3> transforms, std::span<const glm::vec4> colors) {
  if (!colors.empty() && colors.size() != transforms.size()) {
    fail("InstancedMeshNode::setInstances: {} colours for {} transforms", colors.size(), transforms.size());
  }
  checkAllFinite("setInstances", "transform", transforms);
  checkAllFinite("setInstances", "colour", colors);
  copyTo(transforms_, transforms);
  copyTo(colors_, colors);
  boxes_->markAllChanged();
}

std::size_t InstancedMeshNode::addInstance(const glm::mat4x3& transform, const glm::vec4& color) {
  checkAllFinite("addInstance", "transform", std::span(&transform, 1));
  checkAllFinite("addInstance", "colour", std::span(&color, 1));
  const std::size_t index = transforms_.size();
  transforms_.push_back(transform);
  if (!colors_.empty() || color != kWhite) {
    colors_.resize(index, kWhite);
    colors_.push_back(color);
  }
  boxes_->markChanged(index);
  return index;
}

void InstancedMeshNode::removeInstance(std::size_t index) {
  checkIndex("removeInstance", index);
  transforms_[index] = transforms_.back();
  transforms_.pop_back();
  if (!colors_.empty()) {
    colors_[index] = colors_.back();
    colors_.pop_back();
  }
  boxes_->markChanged(index);
  boxes_->markChanged(transforms_.size());
}

void InstancedMeshNode::setInstanceTransform(std::size_t index, const glm::mat4x3& transform) {
  checkIndex("setInstanceTransform", index);
  checkAllFinite("setInstanceTransform", "transform", std::span(&transform, 1));
  transforms_[index] = transform;
  boxes_->markChanged(index);
}

void InstancedMeshNode::setInstanceColor(std::size_t index, const glm::vec4& color) {
  checkIndex("setInstanceColor", index);
  checkAllFinite("setInstanceColor", "colour", std::span(&color, 1));
  colors_.resize(transforms_.size(), kWhite);
  colors_[index] = color;
}

void InstancedMeshNode::checkIndex(const char* call, std::size_t index) const {
  if (index >= transforms_.size()) {
    fail("InstancedMeshNode::{}: there is no instance {} among {}", call, index, transforms_.size());
  }
}

Box InstancedMeshNode::getLocalBounds() const {
  boxes_->update(mesh_->getBounds(), transforms_);
  return boxes_->getBounds();
}

void InstancedMeshNode::visitMeshes(const MeshVisitor& visit) const {
  const glm::mat4x3 world(getWorldTransform());
  for (std::size_t index = 0; index < transforms_.size(); ++index) {
    visit({*mesh_, material_.get(), combine(world, transforms_[index]), {}, index});
  }
}

void InstancedMeshNode::draw(DrawContext& context) {
  boxes_->update(mesh_->getBounds(), transforms_);
  const glm::mat4 world = getWorldTransform();
  // The view comes to the node's space, so that moving the node leaves the boxes as they are.
  const View& view = context.getView();
  const Frustum frustum(glm::mat4(glm::dmat4(view.view) * glm::dmat4(world)), view.projection);
  listShadowLights(material_->castsShadows ? view.lights : std::span<const Light>(), world, shadowLights_);
  const std::optional<Frustum> casters = frustum.findCasters(shadowLights_);

  InstanceStream shown(*this, world, context, false);
  InstanceStream shadows(*this, world, context, true);
  for (std::size_t run = 0; run < boxes_->getRunCount(); ++run) {
    const Box& bounds = boxes_->getRunBounds(run);
    RowSet seen{};
    if (frustum.touches(bounds)) frustum.test(boxes_->getBoxes(run), seen);
    shown.add(run, seen);
    if (!casters || !casters->touches(bounds)) continue;
    RowSet casting{};
    casters->test(boxes_->getBoxes(run), casting);
    std::ranges::transform(casting, seen, casting.begin(),
                           [](std::uint64_t all, std::uint64_t drawn) { return all & ~drawn; });
    shadows.add(run, casting);
  }
  shown.flush();
  shadows.flush();
}

}  // namespace marsh
