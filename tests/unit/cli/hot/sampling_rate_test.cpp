#include "cli/hot/sampling_rate.h"

#include <gtest/gtest.h>

namespace pmuscope::test {
namespace {

TEST(SamplingRate, TakesEveryFaultAndKeepsAClockWithinTheKernelsLimit) {
  const std::vector<Encoding> software = {{.type = PERF_TYPE_SOFTWARE}};
  const Sampling faults = default_sampling({.stem = "page_faults", .encodings = software}, 100);
  EXPECT_EQ(faults.period, 1);
  EXPECT_EQ(faults.frequency_hz, 0);
  const SampledEvent clock{.stem = "cpu_seconds", .encodings = software};
  EXPECT_EQ(default_sampling(clock, std::nullopt).frequency_hz, 997);
  EXPECT_EQ(default_sampling(clock, 250).frequency_hz, 250);
  const SampledEvent cycles{.stem = "cycles", .encodings = {{.type = PERF_TYPE_HARDWARE}}};
  EXPECT_EQ(default_sampling(cycles, 100'000).frequency_hz, 997);
}

TEST(SamplingRate, DriftsThroughAMillisecondTimerTwiceBetweenTwoChanges) {
  std::minstd_rand random(1);
  for (int i = 0; i < 1000; ++i)
    ASSERT_GT(std::abs(wandering_hertz(997, std::nullopt, random) - 1000), 20);
}

TEST(SamplingRate, WandersAroundTheUsualOneAndStaysWithinTheKernelsLimit) {
  std::minstd_rand random(1);
  double sum = 0;
  for (int i = 0; i < 1000; ++i) {
    sum += wandering_hertz(997, std::nullopt, random);
    ASSERT_LE(wandering_hertz(250, 250, random), 250);
  }
  EXPECT_NEAR(sum / 1000, 997, 10);
  EXPECT_NE(wandering_hertz(250, 250, random), wandering_hertz(250, 250, random));
}

}  // namespace
}  // namespace pmuscope::test
