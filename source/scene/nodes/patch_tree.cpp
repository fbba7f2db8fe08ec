#include "scene/nodes/patch_tree.h"

#include <algorithm>
#include <array>

#include "scene/nodes/sprites.h"

namespace marsh {
namespace {

constexpr int kPatchCells = 32;

Box measureBounds(const HeightField& field, const SampleGrid& grid) {
  Box bounds{field.getPosition(grid.first), field.getPosition(grid.last)};
  bounds.max.y = bounds.min.y;
  for (int row = grid.first.y; row <= grid.last.y; ++row) {
    for (int column = grid.first.x; column <= grid.last.x; ++column) {
      const float height = field.getHeight({column, row});
      bounds.min.y = std::min(bounds.min.y, height);
      bounds.max.y = std::max(bounds.max.y, height);
    }
  }
  return bounds;
}

/// How far the vertices of the next finer level are from the triangles of `grid`.
float measureLoss(const HeightField& field, const SampleGrid& grid) {
  const auto heightAt = [&](glm::ivec2 sample) { return field.getHeight(sample); };
  const glm::ivec2 cells = grid.countCells();
  float loss = 0.0f;
  for (int row = 0; row < cells.y; ++row) {
    for (int column = 0; column < cells.x; ++column) {
      const glm::ivec2 first = grid.getSample(column, row);
      const glm::ivec2 last = grid.getSample(column + 1, row + 1);
      const glm::ivec2 middle = glm::min(first + grid.stride / 2, last);
      const auto compare = [&](glm::ivec2 sample) {
        loss = std::max(loss, std::abs(heightAt(sample) - HeightField::interpolate(first, last, sample, heightAt)));
      };
      compare(middle);
      compare({middle.x, first.y});
      compare({first.x, middle.y});
      if (column == cells.x - 1) compare({last.x, middle.y});
      if (row == cells.y - 1) compare({middle.x, last.y});
    }
  }
  return loss;
}

}  // namespace

struct PatchTree::Sight {
  [[nodiscard]] bool matters(const Box& box) const {
    return context.isInView(box) || (castsShadows && context.mayCastShadow(box));
  }
  [[nodiscard]] bool isTooCoarse(const Box& box, float error) const {
    const glm::vec3 eye = context.getCameraPosition();
    const float distance =
        isPerspective(context.getView()) ? glm::distance(eye, glm::clamp(eye, box.min, box.max)) : 1.0f;
    return error * pixelsPerHeight > maxPixelError * distance || maxPixelError == 0.0f;
  }

  const ViewContext& context;
  glm::mat4x3 world;
  /// At a distance of 1.
  float pixelsPerHeight;
  float maxPixelError;
  bool castsShadows;
};

template <class Visit>
void PatchTree::forEachChild(Address address, const Visit& visit) const {
  for (int quarter = 0; quarter < 4; ++quarter) {
    const Address child{address.level - 1, address.place * 2 + glm::ivec2(quarter % 2, quarter / 2)};
    if (exists(child)) visit(child);
  }
}

PatchTree::PatchTree(const HeightField& field) : lastSample_(field.getLastSample()) {
  std::uint32_t patchCount = 0;
  for (int span = kPatchCells; levels_.empty() || levels_.back().count != glm::ivec2(1); span *= 2) {
    const glm::ivec2 count = (lastSample_ + (span - 1)) / span;
    levels_.push_back({count, patchCount});
    patchCount += count.x * count.y;
  }
  patches_.resize(patchCount);
  measure(field, getRoot());
}

bool PatchTree::exists(Address address) const {
  const glm::ivec2 place = address.place;
  const glm::ivec2 count = levels_[address.level].count;
  return place.x >= 0 && place.y >= 0 && place.x < count.x && place.y < count.y;
}

std::uint32_t PatchTree::getNumber(Address address) const {
  const Level& level = levels_[address.level];
  return level.firstPatch + address.place.y * level.count.x + address.place.x;
}

SampleGrid PatchTree::getGrid(Address address) const {
  const int span = kPatchCells << address.level;
  return {address.place * span, glm::min((address.place + 1) * span, lastSample_), 1 << address.level};
}

void PatchTree::measure(const HeightField& field, Address address) {
  Patch& patch = patches_[getNumber(address)];
  if (address.level == 0) {
    patch.bounds = measureBounds(field, getGrid(address));
    return;
  }
  forEachChild(address, [&](Address child) {
    measure(field, child);
    patch.bounds.add(patches_[getNumber(child)].bounds);
    patch.error = std::max(patch.error, patches_[getNumber(child)].error);
  });
  patch.error += measureLoss(field, getGrid(address));
}

std::span<const ChosenPatch> PatchTree::choose(const ViewContext& context, const glm::mat4x3& world,
                                               float maxPixelError, bool castsShadows) {
  const View& view = context.getView();
  const float pixelsPerUnit = std::abs(view.projection[1][1]) * static_cast<float>(view.viewport.height) / 2.0f;
  const Sight sight{context, world, pixelsPerUnit * glm::length(world[1]), maxPixelError, castsShadows};
  ++view_;
  chosen_.clear();
  refine(getRoot(), sight);
  collect(getRoot(), sight);
  return chosen_;
}

void PatchTree::refine(Address address, const Sight& sight) {
  if (address.level == 0) return;
  const Patch& patch = patches_[getNumber(address)];
  const Box box = patch.bounds.transformed(sight.world);
  if (!sight.matters(box) || !sight.isTooCoarse(box, patch.error)) return;
  split(address);
  forEachChild(address, [&](Address child) { refine(child, sight); });
}

// A patch's children may meet only neighbours of its own level or finer, so the parents of those are split too.
void PatchTree::split(Address address) {
  if (std::exchange(patches_[getNumber(address)].splitInView, view_) == view_) return;
  for (const glm::ivec2 side : kPatchSides) {
    const Address neighbour{address.level, address.place + side};
    if (exists(neighbour)) split(neighbour.getParent());
  }
  if (address.level < getRoot().level) split(address.getParent());
}

void PatchTree::collect(Address address, const Sight& sight) {
  const Box box = patches_[getNumber(address)].bounds.transformed(sight.world);
  if (!sight.matters(box)) return;
  if (isSplit(address)) {
    forEachChild(address, [&](Address child) { collect(child, sight); });
    return;
  }
  unsigned coarseSides = 0;
  for (unsigned side = 0; side < std::size(kPatchSides); ++side) {
    const Address neighbour{address.level, address.place + kPatchSides[side]};
    if (exists(neighbour) && !isSplit(neighbour.getParent())) coarseSides |= 1u << side;
  }
  chosen_.push_back({getNumber(address), getGrid(address), coarseSides, !sight.context.isInView(box)});
}

std::size_t PatchTree::getTileCount() const {
  const glm::ivec2 count = levels_[getTileLevel()].count;
  return static_cast<std::size_t>(count.x) * count.y;
}

void PatchTree::visitTiles(const BoxRanker& rank, const TileVisitor& visit) const {
  if (rank(getBounds())) descend(getRoot(), rank, visit);
}

void PatchTree::descend(Address address, const BoxRanker& rank, const TileVisitor& visit) const {
  if (address.level == getTileLevel()) {
    const SampleGrid grid = getGrid(address);
    visit(getNumber(address) - levels_[address.level].firstPatch, {grid.first, grid.last});
    return;
  }
  struct Waiting {
    Address address{};
    std::optional<double> rank{};
  };
  std::array<Waiting, 4> children{};
  std::size_t count = 0;
  forEachChild(address, [&](Address child) { children[count++].address = child; });
  // What a query finds in one child often spares it the others, so those are ranked afresh.
  for (std::span waiting = std::span(children).first(count);; waiting = waiting.subspan(1)) {
    for (Waiting& child : waiting) child.rank = rank(patches_[getNumber(child.address)].bounds);
    const auto unwanted = std::ranges::remove_if(waiting, [](const Waiting& child) { return !child.rank; });
    waiting = waiting.first(waiting.size() - unwanted.size());
    if (waiting.empty()) return;
    std::swap(waiting.front(), *std::ranges::min_element(waiting, {}, &Waiting::rank));
    descend(waiting.front().address, rank, visit);
  }
}

}  // namespace marsh
