#include "video/environment/light_grid.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/job_pool.h"

namespace marsh {
namespace {

constexpr double kPi = std::numbers::pi;

struct Tap {
  int source;
  float weight;
};
/// For each row or column of the result, those of the source that add to it.
using Taps = std::vector<std::vector<Tap>>;
using Measure = double (*)(int index, int count);

double getWidth(int /*column*/, int columns) {
  return 2.0 * kPi / columns;
}

double getHeight(int row, int rows) {
  return std::cos(kPi * row / rows) - std::cos(kPi * (row + 1) / rows);
}

double getOne(int /*index*/, int /*count*/) {
  return 1.0;
}

/// The area up to `x` under a tent that stands from -1 to 1.
double integrateTent(double x) {
  x = std::clamp(x, -1.0, 1.0);
  return 0.5 + x - x * std::abs(x) / 2.0;
}

/// Each of the finer cells shares its `measure` among the tents that stand on the coarser ones. Columns wrap. Rows do
/// not, and the result has one more past each pole.
Taps findTaps(int from, int to, bool wraps, Measure measure) {
  const auto [coarseCount, fineCount] = std::minmax(from, to);
  const double ratio = static_cast<double>(coarseCount) / fineCount;
  const int margin = wraps ? 0 : 1;
  Taps taps(to + 2 * margin);
  for (int fine = 0; fine < fineCount; ++fine) {
    const double whole = measure(fine, fineCount);
    if (from == to) {
      taps[fine + margin].push_back({fine, static_cast<float>(whole)});
      continue;
    }
    const double start = fine * ratio - 0.5;
    for (int tent = static_cast<int>(std::floor(start)); tent < start + ratio + 1.0; ++tent) {
      const double share = (integrateTent(start + ratio - tent) - integrateTent(start - tent)) / ratio;
      const auto weight = static_cast<float>(share * whole);
      const int coarse = wraps ? (tent + coarseCount) % coarseCount : std::clamp(tent, -1, coarseCount);
      if (from > to) {
        taps[coarse + margin].push_back({fine, weight});
      } else {
        taps[fine + margin].push_back({std::clamp(coarse, 0, from - 1), weight});
      }
    }
  }
  return taps;
}

glm::vec4 toCell(const glm::vec3& radiance) {
  return {radiance, 1.0f};
}

glm::vec4 toCell(const glm::vec4& cell) {
  return cell;
}

template <class Pixel>
LightGrid resample(const std::vector<Pixel>& pixels, int width, const Taps& columns, const Taps& rows, float factor,
                   JobPool& jobs) {
  const std::size_t length = columns.size();
  LightGrid grid{{static_cast<int>(length), static_cast<int>(rows.size()) - 2}};
  grid.cells.resize(grid.size.getArea());
  std::vector<glm::vec4> pastPoles(2 * length);
  std::vector<std::vector<glm::vec4>> sumsOfThread(static_cast<std::size_t>(jobs.getThreadCount()));
  jobs.forEach(rows.size(), [&](std::size_t row, int thread) {
    sumsOfThread[thread].assign(static_cast<std::size_t>(width), glm::vec4(0.0f));
    glm::vec4* const sums = sumsOfThread[thread].data();
    for (const Tap& tap : rows[row]) {
      const Pixel* const source = &pixels[static_cast<std::size_t>(tap.source) * width];
      const glm::vec4 weight = glm::vec4(factor, factor, factor, 1.0f) * tap.weight;
      for (int x = 0; x < width; ++x) sums[x] += toCell(source[x]) * weight;
    }
    glm::vec4* cell = row == 0 ? pastPoles.data() : &pastPoles[length];
    if (row > 0 && row + 1 < rows.size()) cell = &grid.cells[(row - 1) * length];
    for (const std::vector<Tap>& taps : columns) {
      glm::vec4 sum(0.0f);
      for (const Tap& tap : taps) sum += sums[tap.source] * tap.weight;
      *cell++ = sum;
    }
  });
  // What went past a pole lies half a turn away.
  for (std::size_t x = 0; x < length; ++x) {
    const std::size_t opposite = (x + length / 2) % length;
    grid.cells[opposite] += pastPoles[x];
    grid.cells[grid.cells.size() - length + opposite] += pastPoles[length + x];
  }
  return grid;
}

}  // namespace

glm::vec2 getLatitude(int row, int rows) {
  const double angle = kPi * (row + 0.5) / rows;
  return {std::cos(angle), std::sin(angle)};
}

std::vector<glm::vec2> tabulateLongitudes(int columns) {
  std::vector<glm::vec2> longitudes(static_cast<std::size_t>(columns));
  for (int column = 0; column < columns; ++column) {
    const double angle = 2.0 * kPi * (column + 0.5) / columns - kPi;
    longitudes[column] = {std::cos(angle), std::sin(angle)};
  }
  return longitudes;
}

std::vector<glm::vec3> tabulateDirections(Size size) {
  const std::vector<glm::vec2> longitudes = tabulateLongitudes(size.width);
  std::vector<glm::vec3> directions;
  directions.reserve(size.getArea());
  for (int row = 0; row < size.height; ++row) {
    const glm::vec2 latitude = getLatitude(row, size.height);
    for (const glm::vec2& level : longitudes)
      directions.emplace_back(level.x * latitude.y, latitude.x, level.y * latitude.y);
  }
  return directions;
}

double findMeanRadiance(const FloatImage& panorama) {
  const auto [width, height] = panorama.size;
  const glm::vec3* pixel = panorama.pixels.data();
  glm::dvec3 total(0.0);
  for (int row = 0; row < height; ++row) {
    glm::dvec3 sum(0.0);
    for (int column = 0; column < width; ++column) sum += glm::dvec3(*pixel++);
    total += sum * getHeight(row, height);
  }
  return std::max({total.r, total.g, total.b}) / (2.0 * width);
}

LightGrid gatherLight(const FloatImage& panorama, float factor, Size size, JobPool& jobs) {
  const Size from = panorama.size;
  return resample(panorama.pixels, from.width, findTaps(from.width, size.width, true, getWidth),
                  findTaps(from.height, size.height, false, getHeight), factor, jobs);
}

LightGrid shrink(const LightGrid& grid, Size size, JobPool& jobs) {
  return resample(grid.cells, grid.size.width, findTaps(grid.size.width, size.width, true, getOne),
                  findTaps(grid.size.height, size.height, false, getOne), 1.0f, jobs);
}

}  // namespace marsh
