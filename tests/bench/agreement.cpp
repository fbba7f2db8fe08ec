#include "bench/agreement.h"

#include <fmt/core.h>

#include <glm/geometric.hpp>

#include <algorithm>
#include <cmath>

#include "support/psnr.h"

namespace marsh::bench {
namespace {

Agreement measure(const Image& ours, const Image& theirs) {
  constexpr double kLeastPsnr = 38.0;
  const double psnr = test::psnr(ours, theirs);
  return {psnr, fmt::format("PSNR {:.1f} dB", psnr), psnr >= kLeastPsnr};
}

Agreement measure(NodeCount ours, NodeCount theirs) {
  // Each engine's test keeps its own margin around the view.
  constexpr double kMargin = 0.15;
  const double excess = static_cast<double>(theirs) / static_cast<double>(ours) - 1.0;
  return {{}, fmt::format("{} nodes drawn, to {}", ours, theirs), std::abs(excess) <= kMargin};
}

Agreement measure(const HitDistances& ours, const HitDistances& theirs) {
  constexpr float kTolerance = 1e-3f;
  std::size_t equal = 0;
  for (std::size_t ray = 0; ray < ours.size(); ++ray) {
    if (ours[ray] == theirs.at(ray) || std::abs(ours[ray] / theirs[ray] - 1.0f) <= kTolerance) ++equal;
  }
  // A ray that grazes a ridge may go either way.
  return {{}, fmt::format("{} of {} rays agree", equal, ours.size()), equal * 100 >= ours.size() * 99};
}

Agreement measure(const TriangleCorners& ours, const TriangleCorners& theirs) {
  // Irrlicht's reading of a number is off in the last few bits.
  constexpr float kTolerance = 1e-4f;
  std::size_t equal = 0;
  for (std::size_t i = 0; i < std::min(ours.size(), theirs.size()); ++i) {
    const float error = glm::distance(ours[i].position, theirs[i].position) +
                        glm::distance(ours[i].normal, theirs[i].normal) +
                        glm::distance(ours[i].texCoord, theirs[i].texCoord);
    if (error <= kTolerance) ++equal;
  }
  const std::size_t most = std::max(ours.size(), theirs.size());
  return {{}, fmt::format("{} of {} corners agree", equal, most), equal == most && most > 0};
}

}  // namespace

Agreement compare(const Outcome& ours, const Outcome& theirs) {
  return std::visit([&]<class Kind>(const Kind& own) { return measure(own, std::get<Kind>(theirs)); }, ours);
}

Agreement compareOutlines(const Image& ours, const Image& theirs) {
  // Smoothed edges reach a pixel further in one picture than in the other.
  constexpr double kLeastShare = 0.95;
  if (ours.getSize() != theirs.getSize()) return {{}, "the sizes differ", false};
  double both = 0.0;
  double either = 0.0;
  for (std::size_t at = 0; at < ours.getPixels().size(); ++at) {
    const auto covers = [at](const Image& image) { return image.getPixels()[at] != image.getPixels()[0]; };
    if (covers(ours) && covers(theirs)) ++both;
    if (covers(ours) || covers(theirs)) ++either;
  }
  const Agreement colors = measure(ours, theirs);
  return {colors.psnr, fmt::format("{}; outlines overlap {:.1f}%", colors.description, 100.0 * both / either),
          both / either >= kLeastShare};
}

}  // namespace marsh::bench
