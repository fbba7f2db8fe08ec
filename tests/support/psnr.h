#pragma once

#include <marshlight/assets/image.h>

#include <cmath>

namespace marsh::test {

/// Peak signal-to-noise ratio of the colour channels, in decibels: infinite for equal images, 0 for unequal sizes.
inline double psnr(const Image& a, const Image& b) {
  if (a.getSize() != b.getSize()) return 0.0;
  double sum = 0.0;
  for (std::size_t index = 0; index < a.getPixels().size(); ++index) {
    for (const auto channel : {&Color::r, &Color::g, &Color::b}) {
      const int difference = a.getPixels()[index].*channel - b.getPixels()[index].*channel;
      sum += difference * difference;
    }
  }
  return 10.0 * std::log10(255.0 * 255.0 * 3.0 * static_cast<double>(a.getPixels().size()) / sum);
}

}  // namespace marsh::test
