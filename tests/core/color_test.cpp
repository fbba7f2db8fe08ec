#include <gtest/gtest.h>
#include <marshlight/core/color.h>

#include <limits>

namespace marsh {
namespace {

TEST(Color, FollowsTheSrgbCurve) {
  EXPECT_NEAR(srgbToLinear(0.5f), 0.214041f, 1e-6f);
  EXPECT_NEAR(srgbToLinear(0.02f), 0.00154799f, 1e-8f);
  EXPECT_EQ(Color::fromLinear({0.5f, 0.18f, 0.0f, 0.5f}), (Color{188, 118, 0, 128}));
}

TEST(Color, EveryByteSurvivesTheRoundTrip) {
  for (int value = 0; value < 256; ++value) {
    const auto byte = static_cast<std::uint8_t>(value);
    const Color color{byte, byte, byte, byte};
    EXPECT_EQ(Color::fromLinear(color.toLinear()), color);
  }
}

TEST(Color, ClampsWhatIsOutOfRange) {
  EXPECT_EQ(Color::fromLinear({-1.0f, 7.0f, std::numeric_limits<float>::quiet_NaN(), 2.0f}), (Color{0, 255, 0, 255}));
}

}  // namespace
}  // namespace marsh
