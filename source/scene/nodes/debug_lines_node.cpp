#include <marshlight/scene/debug_lines_node.h>

#include <numbers>

#include "scene/nodes/linear_colors.h"
#include "scene/nodes/node_checks.h"
#include "scene/orientation.h"

namespace marsh {
namespace {

constexpr int kCircleSegments = 32;
/// The head of an arrow, as shares of its length.
constexpr float kHeadLength = 0.15f;
constexpr float kHeadRadius = 0.05f;

}  // namespace

Ref<DebugLinesNode> DebugLinesNode::create() {
  return new DebugLinesNode;
}

DebugLinesNode::DebugLinesNode() {
  for (Layer& layer : layers_) layer.material = Material::create({.shading = Shading::Unlit, .castsShadows = false});
  layers_[1].material->depthMode = DepthMode::Overlay;
  scheduleUpdate();
}

void DebugLinesNode::addLine(const glm::vec3& from, const glm::vec3& to, const DebugStyle& style) {
  for (const glm::vec3& end : {from, to}) checkFinite("DebugLinesNode: each end of a line", end);
  if (!(style.seconds >= 0.0f)) fail("DebugLinesNode: the seconds must be 0 or more, not {}", style.seconds);
  Layer& layer = layers_[style.onTop ? 1 : 0];
  layer.lines.push_back({from, to, style.color, style.seconds});
  layer.changed = true;
}

void DebugLinesNode::addArrow(const glm::vec3& from, const glm::vec3& to, const DebugStyle& style) {
  addLine(from, to, style);
  const glm::mat3 axes = glm::mat3(makeOrientation(to - from, {0.0, 1.0, 0.0})) * glm::distance(from, to);
  for (const glm::vec3& side : {axes[0], -axes[0], axes[1], -axes[1]}) {
    addLine(to, to - axes[2] * kHeadLength + side * kHeadRadius, style);
  }
}

void DebugLinesNode::addBox(const Box& box, const DebugStyle& style, const glm::mat4& transform) {
  if (box.isEmpty()) return;
  const auto getCorner = [&](int bits) {
    const auto pick = [&](int axis) { return (bits >> axis & 1) != 0 ? box.max[axis] : box.min[axis]; };
    return glm::vec3(transform * glm::vec4(pick(0), pick(1), pick(2), 1.0f));
  };
  for (int corner = 0; corner < 8; ++corner) {
    for (const int bit : {1, 2, 4}) {
      if ((corner & bit) == 0) addLine(getCorner(corner), getCorner(corner | bit), style);
    }
  }
}

void DebugLinesNode::addSphere(const glm::vec3& center, float radius, const DebugStyle& style) {
  checkNotNegative("DebugLinesNode::addSphere: the radius", radius);
  glm::vec3 last(radius, 0.0f, 0.0f);
  for (int segment = 1; segment <= kCircleSegments; ++segment) {
    const float angle = 2.0f * std::numbers::pi_v<float> * static_cast<float>(segment) / kCircleSegments;
    glm::vec3 next(radius * std::cos(angle), radius * std::sin(angle), 0.0f);
    // Three turns of the coordinates give the three circles, and leave both points as they were.
    for (int circle = 0; circle < 3; ++circle) {
      addLine(center + last, center + next, style);
      for (glm::vec3* point : {&last, &next}) *point = {point->z, point->x, point->y};
    }
    last = next;
  }
}

void DebugLinesNode::addAxes(const glm::mat4& transform, float length, const DebugStyle& style) {
  constexpr std::array kColors = {Color::fromRgb(0xff4040), Color::fromRgb(0x40e040), Color::fromRgb(0x4080ff)};
  const glm::vec3 origin(transform[3]);
  for (int axis = 0; axis < 3; ++axis) {
    addArrow(origin, origin + glm::vec3(transform[axis]) * length, {kColors[axis], style.seconds, style.onTop});
  }
}

void DebugLinesNode::addGrid(const glm::vec3& center, float cellSize, int cells, const DebugStyle& style) {
  checkNotNegative("DebugLinesNode::addGrid: the size of a cell", cellSize);
  if (cells < 1 || cells > kMaxGridCells) {
    fail("DebugLinesNode::addGrid: the cells must be from 1 to {}, not {}", kMaxGridCells, cells);
  }
  const float half = cellSize * static_cast<float>(cells) / 2.0f;
  for (int line = 0; line <= cells; ++line) {
    const float offset = cellSize * static_cast<float>(line) - half;
    addLine(center + glm::vec3(offset, 0.0f, -half), center + glm::vec3(offset, 0.0f, half), style);
    addLine(center + glm::vec3(-half, 0.0f, offset), center + glm::vec3(half, 0.0f, offset), style);
  }
}

void DebugLinesNode::clear() {
  for (Layer& layer : layers_) {
    layer.lines.clear();
    layer.startedCount = 0;
  }
}

void DebugLinesNode::update(float seconds) {
  for (Layer& layer : layers_) {
    std::size_t kept = 0;
    for (std::size_t index = 0; index < layer.lines.size(); ++index) {
      Line& line = layer.lines[index];
      const bool started = index < layer.startedCount;
      if (started) line.secondsLeft -= seconds;
      if (!started || line.secondsLeft > 0.0) layer.lines[kept++] = line;
    }
    layer.changed = layer.changed || kept != layer.lines.size();
    layer.lines.resize(kept);
    layer.startedCount = kept;
  }
}

void DebugLinesNode::draw(DrawContext& context) {
  for (Layer& layer : layers_) {
    if (layer.lines.empty()) continue;
    if (layer.changed) rebuild(layer);
    layer.startedCount = layer.lines.size();
    context.draw(*layer.mesh, *layer.material);
  }
}

void DebugLinesNode::rebuild(Layer& layer) {
  const LinearColors toLinear;
  scratch_.positions.resize(layer.lines.size() * 2);
  scratch_.colors.resize(layer.lines.size() * 2);
  std::size_t vertex = 0;
  for (const Line& line : layer.lines) {
    scratch_.positions[vertex] = line.from;
    scratch_.positions[vertex + 1] = line.to;
    scratch_.colors[vertex] = scratch_.colors[vertex + 1] = toLinear(line.color);
    vertex += 2;
  }
  if (layer.mesh) {
    layer.mesh->update(scratch_);
  } else {
    layer.mesh = Mesh::create(scratch_);
  }
  layer.changed = false;
}

}  // namespace marsh
