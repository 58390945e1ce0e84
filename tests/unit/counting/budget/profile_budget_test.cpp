#include "counting/budget/profile_budget.h"

#include <gtest/gtest.h>

namespace pmuscope {
namespace {

TEST(ProfileRoom, IsWhatCountingLeaves) {
  for (const auto& [counting, room] : {std::pair(0.0, 0.005), {0.005, 0.003}, {0.008, 0.0015}}) {
    ProfileRoom cpu;
    for (int i = 0; i < 200; ++i) cpu.observe(0.25, 0.25 * counting);
    EXPECT_NEAR(cpu.for_overflows(0.01) + cpu.for_stacks(0.01), room, 1e-5);
  }
}

TEST(FaultDuty, KeepsAStormWithinAFifthOfTheBudgetAndEndsWithIt) {
  FaultDuty duty;
  const auto run = [&](double rate) {
    for (int i = 0; i < 40; ++i)
      duty.observe(0.25, std::ldexp(0.25 * rate, -duty.halvings()), 0.01);
    return duty.halvings();
  };
  EXPECT_EQ(run(10'000), 0);
  EXPECT_EQ(run(100'000), 3);
  EXPECT_EQ(run(500'000), 5);
  EXPECT_EQ(run(100), 0);
}

TEST(SamplePrice, ACostThatSamplesDoNotCauseLeavesAFew) {
  SamplePrice price;
  for (int i = 0; i < 2000; ++i)
    price.observe(0.25, 0.25 * 4 / price.seconds(), 0.25 * 0.02, 0.005);
  EXPECT_NEAR(4 / price.seconds(), 10, 1);
}

// The samples in a second after three minutes, when each of many busy cgroups takes all that it
// may.
double settled_rate(double cgroups, double sample_seconds, double allowance) {
  SamplePrice price;
  for (int i = 0; i < 720; ++i) {
    const double samples = 0.25 * cgroups / price.seconds();
    price.observe(0.25, samples, samples * sample_seconds, allowance);
  }
  return cgroups / price.seconds();
}

TEST(SamplePrice, SettlesAtTheAllowanceOrAtTheMostSamples) {
  EXPECT_NEAR(settled_rate(20, 100e-6, 0.005), 50, 5);
  EXPECT_NEAR(settled_rate(100, 10e-6, 0.1), SamplePrice::kMostSamples, 50);
  EXPECT_DOUBLE_EQ(settled_rate(2, 10e-6, 0.005), 2 / SamplePrice::kLeastSeconds);
}

}  // namespace
}  // namespace pmuscope
