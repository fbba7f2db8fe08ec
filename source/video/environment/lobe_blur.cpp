// What one row of a panorama adds to another depends only on how many columns apart two cells are. That is a circular
// convolution, and so a product of spectra: a pair of rows costs a step for each column, not for each pair of them.

#include "video/environment/lobe_blur.h"

#include <glm/common.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/job_pool.h"

namespace marsh {
namespace {

using Row = std::vector<glm::vec4>;
constexpr int kLanes = 4;

/// The Hartley transform of four lanes at once: like Fourier's, but real, and its own inverse but for a factor.
class HartleyTransform {
 public:
  explicit HartleyTransform(int length) : length_(length), reversed_(length), turns_(length) {
    for (int index = 0; index < length; ++index) {
      reversed_[index] = reversed_[index / 2] / 2 + index % 2 * (length / 2);
      const double angle = 2.0 * std::numbers::pi * index / length;
      turns_[index] = {std::cos(angle), std::sin(angle)};
    }
  }

  /// The cosine of the angle between columns that are `columns` apart.
  [[nodiscard]] float getCosine(int columns) const { return turns_[columns].x; }

  void apply(const glm::vec4* values, glm::vec4* spectrum) const {
    for (int index = 0; index < length_; ++index) spectrum[index] = values[reversed_[index]];
    for (int half = 1; half < length_; half *= 2) {
      for (int start = 0; start < length_; start += 2 * half) join(spectrum + start, half);
    }
  }

 private:
  /// Turns the spectra of the even and the odd values, side by side, into that of both.
  void join(glm::vec4* even, int half) const {
    glm::vec4* const odd = even + half;
    const auto cross = [&](int index, glm::vec4 turned) {
      const glm::vec4 plain = even[index];
      even[index] = plain + turned;
      odd[index] = plain - turned;
    };
    cross(0, odd[0]);
    if (half > 1) cross(half / 2, odd[half / 2]);
    const int stride = length_ / (2 * half);
    for (int index = 1; index < half / 2; ++index) {
      const glm::vec2 turn = turns_[index * stride];
      const glm::vec4 low = odd[index];
      const glm::vec4 high = odd[half - index];
      cross(index, low * turn.x + high * turn.y);
      cross(half - index, low * turn.y - high * turn.x);
    }
  }

  int length_;
  std::vector<int> reversed_;
  std::vector<glm::vec2> turns_;
};

class LobeBlur {
 public:
  LobeBlur(const LightGrid& grid, float roughness)
      : width_(grid.size.width),
        height_(grid.size.height),
        alphaSquared_(roughness * roughness * roughness * roughness),
        transform_(width_),
        spectra_(grid.cells.size()) {
    for (int row = 0; row < height_; ++row) {
      latitudes_.push_back(getLatitude(row, height_));
      transform_.apply(&grid.cells[row * width_], &spectra_[row * width_]);
    }
  }

  /// Fills a row of the upper half and its mirror image in the lower, which has the same weights.
  void blurRows(int row, FloatImage& result) const {
    Row weights(width_);
    Row gains(width_);
    Row upper(width_, glm::vec4(0.0f));
    Row lower = upper;
    for (int first = 0; first < height_; first += kLanes) {
      weigh(row, first, weights);
      transform_.apply(weights.data(), gains.data());
      addRows(gains, first, 1, upper);
      addRows(gains, height_ - 1 - first, -1, lower);
    }
    store(upper, &result.pixels[row * width_]);
    store(lower, &result.pixels[(height_ - 1 - row) * width_]);
  }

 private:
  /// The lobe about the first cell of `row`, along the four rows from `first`: one in each lane.
  void weigh(int row, int first, Row& weights) const {
    glm::vec4 heights(0.0f);
    glm::vec4 radii(0.0f);
    for (int lane = 0; lane < kLanes; ++lane) {
      heights[lane] = latitudes_[row].x * latitudes_[first + lane].x;
      radii[lane] = latitudes_[row].y * latitudes_[first + lane].y;
    }
    for (int column = 0; column <= width_ / 2; ++column) {
      const glm::vec4 cosine = heights + radii * transform_.getCosine(column);
      const glm::vec4 spread = (1.0f + alphaSquared_) - cosine * (1.0f - alphaSquared_);
      const glm::vec4 weight = (cosine + glm::abs(cosine)) / (spread * spread);
      weights[column] = weight;
      weights[(width_ - column) & (width_ - 1)] = weight;
    }
  }

  void addRows(const Row& gains, int first, int step, Row& sums) const {
    const glm::vec4* const spectrum = &spectra_[first * width_];
    const int stride = step * width_;
    for (int index = 0; index < width_; ++index) {
      const glm::vec4 gain = gains[index];
      sums[index] += (spectrum[index] * gain.x + spectrum[index + stride] * gain.y) +
                     (spectrum[index + 2 * stride] * gain.z + spectrum[index + 3 * stride] * gain.w);
    }
  }

  /// The solid angles were blurred too, and dividing by them cancels every constant factor.
  void store(const Row& spectrum, glm::vec3* pixels) const {
    Row sums(width_);
    transform_.apply(spectrum.data(), sums.data());
    for (const glm::vec4& sum : sums) *pixels++ = glm::max(glm::vec3(sum) / sum.w, 0.0f);
  }

  int width_;
  int height_;
  float alphaSquared_;
  HartleyTransform transform_;
  std::vector<glm::vec2> latitudes_;
  Row spectra_;
};

}  // namespace

FloatImage blurWithLobe(const LightGrid& grid, float roughness, JobPool& jobs) {
  const LobeBlur blur(grid, roughness);
  FloatImage result{grid.size, std::vector<glm::vec3>(grid.cells.size())};
  jobs.forEach(static_cast<std::size_t>(grid.size.height / 2),
               [&](std::size_t row, int) { blur.blurRows(static_cast<int>(row), result); });
  return result;
}

}  // namespace marsh
