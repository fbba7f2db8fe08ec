#include <gtest/gtest.h>
#include <marshlight/core/logger.h>

#include <string>

namespace marsh {
namespace {

TEST(Logger, DropsWhatIsBelowItsLevel) {
  std::string received;
  Logger logger(LogLevel::Warning, [&](LogLevel, std::string_view message) { received += message; });
  logger.log(LogLevel::Info, "a");
  logger.log(LogLevel::Warning, "b");
  logger.setLevel(LogLevel::None);
  logger.log(LogLevel::Error, "c");
  EXPECT_EQ(received, "b");
}

TEST(Logger, WritesTextAsItIsToStandardError) {
  testing::internal::CaptureStderr();
  Logger().log(LogLevel::Error, "100%s {}");
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "marshlight: error: 100%s {}\n");
}

}  // namespace
}  // namespace marsh
