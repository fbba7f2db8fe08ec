#include "core/job_pool.h"

#include <gtest/gtest.h>

#include <array>
#include <atomic>
#include <vector>

#include "support/expect_error.h"

namespace marsh {
namespace {

TEST(JobPool, RunsEachIndexOnceOnAThreadOfItsOwn) {
  JobPool jobs(5);
  for (std::size_t count = 0; count < 300; ++count) {
    std::vector<int> calls(count);
    std::array<std::atomic<int>, 5> running{};
    jobs.forEach(count, [&](std::size_t index, int thread) {
      EXPECT_EQ(++running.at(thread), 1);
      ++calls[index];
      --running.at(thread);
    });
    ASSERT_EQ(calls, std::vector<int>(count, 1));
  }
}

TEST(JobPool, HandsAFailureToTheCallerAndGoesOn) {
  JobPool jobs(3);
  const auto failAt40 = [](std::size_t index, int) {
    if (index == 40) throw Error("forty");
  };
  EXPECT_TRUE(test::failsWith([&] { jobs.forEach(100, failAt40); }, {"forty"}));
  std::atomic<int> calls = 0;
  jobs.forEach(100, [&](std::size_t, int) { ++calls; });
  EXPECT_EQ(calls, 100);
}

TEST(JobPool, AllowsAJobInsideAJob) {
  JobPool jobs(2);
  std::atomic<int> calls = 0;
  jobs.forEach(8, [&](std::size_t, int) { jobs.forEach(8, [&](std::size_t, int) { ++calls; }); });
  EXPECT_EQ(calls, 64);
}

TEST(JobPool, RefusesAnAbsurdThreadCount) {
  EXPECT_TRUE(test::failsWith([] { const JobPool jobs(-1); }, {"thread count", "-1"}));
  EXPECT_TRUE(test::failsWith([] { const JobPool jobs(100000); }, {"thread count", "256"}));
}

}  // namespace
}  // namespace marsh
