#pragma once

#include <gtest/gtest.h>
#include <marshlight/assets/image.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <ostream>

#include "support/psnr.h"

namespace marsh {

inline void PrintTo(const Color& color, std::ostream* stream) {
  *stream << "(" << +color.r << ", " << +color.g << ", " << +color.b << ", " << +color.a << ")";
}

}  // namespace marsh

namespace marsh::test {

/// The largest difference in any channel.
inline int distance(Color a, Color b) {
  return std::max({std::abs(a.r - b.r), std::abs(a.g - b.g), std::abs(a.b - b.b), std::abs(a.a - b.a)});
}

/// An image whose pixels are `colorAt(x, y)`.
template <class ColorAt>
Image makeImage(Size size, const ColorAt& colorAt) {
  Image image(size);
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) image.setPixel(x, y, colorAt(x, y));
  }
  return image;
}

inline int countPixels(const Image& image, Color color) {
  return static_cast<int>(std::ranges::count(image.getPixels(), color));
}

inline testing::AssertionResult isNear(Color actual, Color expected, int tolerance) {
  if (distance(actual, expected) <= tolerance) return testing::AssertionSuccess();
  return testing::AssertionFailure() << testing::PrintToString(actual) << " is not "
                                     << testing::PrintToString(expected);
}

/// Passes when no channel of any pixel differs by more than `tolerance`.
inline testing::AssertionResult isNear(const Image& actual, const Image& expected, int tolerance) {
  if (actual.getSize() != expected.getSize()) return testing::AssertionFailure() << "the sizes differ";
  const auto distanceAt = [&](std::size_t at) { return distance(actual.getPixels()[at], expected.getPixels()[at]); };
  int wrong = 0;
  std::size_t worst = 0;
  for (std::size_t index = 0; index < actual.getPixels().size(); ++index) {
    if (distanceAt(index) > tolerance) ++wrong;
    if (distanceAt(index) > distanceAt(worst)) worst = index;
  }
  if (wrong == 0) return testing::AssertionSuccess();
  const auto width = static_cast<std::size_t>(actual.getSize().width);
  return isNear(actual.getPixels()[worst], expected.getPixels()[worst], tolerance)
         << " at " << worst % width << ", " << worst / width << ", the worst of " << wrong << " pixels";
}

}  // namespace marsh::test
