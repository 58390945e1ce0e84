#include "cli/check/agreement.h"

#include <gtest/gtest.h>

namespace pmuscope::test {
namespace {

RunCounts equal_runs(double count, double cpu_ns = 1e8) { return RunCounts(3, {count, cpu_ns}); }

TEST(Verifying, WhatWasNotComparedDoesNotAgree) {
  RunCounts starved_once = equal_runs(1e6);
  starved_once[1].count.reset();
  for (const auto judge : {judge_same_runs, judge_separate_runs}) {
    EXPECT_EQ(judge(equal_runs(1e6), equal_runs(1e6)).outcome, Agreement::kAgrees);
    EXPECT_EQ(judge(equal_runs(1e6), {}).outcome, Agreement::kNoReference);
    EXPECT_EQ(judge(equal_runs(1e6), starved_once).outcome, Agreement::kNoReference);
    EXPECT_EQ(judge(starved_once, equal_runs(1e6)).outcome, Agreement::kNotCounted);
    EXPECT_EQ(judge(equal_runs(0), equal_runs(0)).outcome, Agreement::kTooFew);
    EXPECT_EQ(judge(equal_runs(0), equal_runs(1e6)).outcome, Agreement::kDiffers);
    EXPECT_EQ(judge(equal_runs(1e6), equal_runs(0)).outcome, Agreement::kDiffers);
  }
}

TEST(Verifying, NoiseDoesNotWidenTheLimit) {
  const RunCounts noisy = {{0.8e6, 1e8}, {1e6, 1e8}, {1.2e6, 1e8}};
  for (const auto judge : {judge_same_runs, judge_separate_runs}) {
    for (const double ours : {0.96e6, 1.04e6})
      EXPECT_EQ(judge(equal_runs(ours), noisy).outcome, Agreement::kAgrees);
    for (const double ours : {0.8e6, 0.94e6, 1.06e6, 1.2e6})
      EXPECT_EQ(judge(equal_runs(ours), noisy).outcome, Agreement::kDiffers);
  }
}

TEST(Verifying, TheReferenceAloneDecidesWhetherAnEventFollowsTime) {
  const RunCounts cycles = {{3e8, 1e8}, {3.3e8, 1.1e8}, {3.6e8, 1.2e8}};
  const Agreement slower = judge_separate_runs(equal_runs(6e8, 2e8), cycles);
  EXPECT_EQ(slower.outcome, Agreement::kAgrees);
  EXPECT_TRUE(slower.by_cpu_time);
  EXPECT_EQ(judge_separate_runs(equal_runs(3.3e8, 2e8), cycles).outcome, Agreement::kDiffers);

  const RunCounts walks = {{1e6, 1e8}, {1e6, 1.1e8}, {1e6, 1.2e8}};
  EXPECT_EQ(judge_separate_runs(equal_runs(1e6, 2.2e8), walks).outcome, Agreement::kAgrees);
  EXPECT_EQ(judge_separate_runs(equal_runs(2e6, 2.2e8), walks).outcome, Agreement::kDiffers);
}

}  // namespace
}  // namespace pmuscope::test
