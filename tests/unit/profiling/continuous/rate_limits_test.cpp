#include "profiling/continuous/rate_limits.h"

#include <gtest/gtest.h>

namespace pmuscope {
namespace {

TEST(ProfileAllowance, IsWhatCountingLeaves) {
  for (const auto& [counting, room] : {std::pair(0.0, 0.005), {0.005, 0.003}, {0.008, 0.0015}}) {
    EXPECT_NEAR(profile_allowance(share::kCounting * 0.01 - counting, 0.01), room, 1e-9);
  }
}

TEST(ProfileAllowance, PaysForFaultsFirstWithWhatSamplesCannotUse) {
  EXPECT_NEAR(profile_allowance(0.007, 0.01, 0.002), 0.005, 1e-9);
  EXPECT_NEAR(profile_allowance(0.006, 0.01, 0.002), 0.004, 1e-9);
  EXPECT_NEAR(profile_allowance(0, 0.01, 0.0005), 0.001, 1e-9);
}

TEST(FaultDutyCycle, KeepsAStormWithinAFifthOfTheBudgetAndEndsWithIt) {
  FaultDutyCycle duty;
  const auto run = [&](double rate) {
    for (int i = 0; i < 40; ++i)
      duty.observe(0.25, std::ldexp(0.25 * rate, -duty.shift()),
                   share::kProfileFaults * share::kMaxProfile * 0.01);
    return duty.shift();
  };
  EXPECT_EQ(run(10'000), 0);
  EXPECT_EQ(run(100'000), 3);
  EXPECT_EQ(run(500'000), 5);
  EXPECT_EQ(run(100), 0);
}

TEST(CopyInterval, ACostThatSamplesDoNotCauseLeavesAFew) {
  CopyInterval interval;
  for (int i = 0; i < 2000; ++i)
    interval.observe(0.25, 0.25 * 4 / interval.seconds(), 0.25 * 0.02, 0.005);
  EXPECT_NEAR(4 / interval.seconds(), 10, 1);
}

// The samples in a second after three minutes, when each of many busy cgroups takes all the
// samples that it may.
double final_rate(double cgroups, double sample_seconds, double allowance) {
  CopyInterval interval;
  for (int i = 0; i < 720; ++i) {
    const double samples = 0.25 * cgroups / interval.seconds();
    interval.observe(0.25, samples, samples * sample_seconds, allowance);
  }
  return cgroups / interval.seconds();
}

TEST(CopyInterval, ConvergesToTheAllowanceOrAtTheMostSamples) {
  EXPECT_NEAR(final_rate(20, 100e-6, 0.005), 50, 5);
  EXPECT_NEAR(final_rate(100, 10e-6, 0.1), CopyInterval::kMaxSamples, 50);
  EXPECT_DOUBLE_EQ(final_rate(2, 10e-6, 0.005), 2 / CopyInterval::kMinSeconds);
}

}  // namespace
}  // namespace pmuscope
