#include <gtest/gtest.h>
#include <marshlight/device/timer.h>

#include <limits>

#include "support/expect_error.h"

namespace marsh {
namespace {

struct TimerTest : testing::Test {
  void tickAfter(double seconds) {
    now += seconds;
    timer.tick();
  }

  double now = 100.0;
  Timer timer{[this] { return now; }};
};

TEST_F(TimerTest, StartsAtTheFirstTickAndMovesOnlyAtTicks) {
  tickAfter(30.0);
  EXPECT_EQ(timer.getTime(), 0.0);
  EXPECT_EQ(timer.getDeltaTime(), 0.0);
  tickAfter(0.5);
  tickAfter(0.25);
  now += 1.0;
  EXPECT_EQ(timer.getTime(), 0.75);
  EXPECT_EQ(timer.getDeltaTime(), 0.25);
  EXPECT_EQ(timer.getRealTime(), 31.75);
}

TEST_F(TimerTest, LeavesOutAPauseThatHadNoTickInIt) {
  timer.tick();
  now += 0.25;
  timer.setPaused(true);
  now += 60.0;
  timer.setPaused(false);
  tickAfter(0.5);
  EXPECT_EQ(timer.getDeltaTime(), 0.75);
}

TEST_F(TimerTest, ScalesTimeFromTheMomentOfTheCall) {
  timer.tick();
  now += 1.0;
  timer.setScale(4.0);
  tickAfter(0.5);
  EXPECT_EQ(timer.getTime(), 3.0);
}

TEST_F(TimerTest, StepsOnceWhilePaused) {
  timer.tick();
  timer.setPaused(true);
  timer.setScale(3.0);
  timer.step(0.125);
  tickAfter(5.0);
  EXPECT_EQ(timer.getDeltaTime(), 0.125);
  tickAfter(5.0);
  EXPECT_EQ(timer.getDeltaTime(), 0.0);
  EXPECT_EQ(timer.getTime(), 0.125);
}

TEST_F(TimerTest, AFixedStepIgnoresTheClockButNotPauseOrScale) {
  timer.setFixedStep(0.25);
  for (int frame = 0; frame < 5; ++frame) {
    tickAfter(frame * 7.0);
    EXPECT_EQ(timer.getTime(), frame * 0.25);
  }
  timer.setScale(2.0);
  tickAfter(9.0);
  EXPECT_EQ(timer.getDeltaTime(), 0.5);
  timer.setPaused(true);
  tickAfter(9.0);
  EXPECT_EQ(timer.getDeltaTime(), 0.0);
}

TEST_F(TimerTest, ReturnsFromAFixedStepWithNoJump) {
  timer.setFixedStep(0.25);
  timer.tick();
  now += 50.0;
  timer.setFixedStep(0.0);
  tickAfter(1.0);
  EXPECT_EQ(timer.getTime(), 1.0);
}

TEST_F(TimerTest, AJumpIsNoDelta) {
  timer.tick();
  timer.setTime(10.0);
  tickAfter(0.5);
  EXPECT_EQ(timer.getTime(), 10.5);
  EXPECT_EQ(timer.getDeltaTime(), 0.5);
}

TEST_F(TimerTest, RefusesBadNumbers) {
  EXPECT_TRUE(test::failsWith([&] { timer.setScale(-1.0); }, {"setScale", "-1"}));
  EXPECT_TRUE(test::failsWith([&] { timer.step(std::numeric_limits<double>::quiet_NaN()); }, {"step", "nan"}));
  EXPECT_TRUE(test::failsWith([&] { timer.setTime(std::numeric_limits<double>::infinity()); }, {"setTime"}));
  EXPECT_TRUE(test::failsWith([&] { timer.setFixedStep(-0.1); }, {"setFixedStep"}));
  EXPECT_EQ(timer.getScale(), 1.0);
}

}  // namespace
}  // namespace marsh
