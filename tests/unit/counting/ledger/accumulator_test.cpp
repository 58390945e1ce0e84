#include <gtest/gtest.h>

#include "unit/counting/ledger/rows.h"

namespace pmuscope::test {
namespace {

std::optional<double> after_window(Accumulator& accumulator, double count, double enabled,
                                   double running) {
  accumulator.add({enabled, 0, count, enabled, running, 0});
  return accumulator.close_window(small_layout(), {0}).events[kHardware];
}

TEST(Accumulator, ScalesEachWindowAndNotTheTotals) {
  Accumulator accumulator(small_layout());
  EXPECT_EQ(after_window(accumulator, 100, 10, 5), 200);
  EXPECT_EQ(after_window(accumulator, 1, 10, 10), 201);
  EXPECT_EQ(accumulator.close_window(small_layout(), {0}).counted_ns[0], 15);
}

TEST(Accumulator, SlicesThatTheCounterMissedStillCountInTheScale) {
  Accumulator accumulator(small_layout());
  accumulator.add({10, 0, 0, 10, 0, 0});
  EXPECT_EQ(after_window(accumulator, 100, 10, 10), 200);
}

TEST(Accumulator, WithNoRunningTimeThereIsNoEstimateAndTheWindowGoesOn) {
  Accumulator accumulator(small_layout());
  EXPECT_EQ(after_window(accumulator, 0, 10, 0), std::nullopt);
  EXPECT_EQ(after_window(accumulator, 100, 10, 10), 200);
}

TEST(Accumulator, EventsThatShareACounterBothGetItsCount) {
  Layout layout = small_layout();
  layout.events.push_back(layout.events[kHardware]);
  Accumulator accumulator(layout);
  for (const double total : {100, 200}) {
    accumulator.add({10, 0, 100, 10, 10, 0});
    EXPECT_EQ(accumulator.close_window(layout, {0}).events[kHardware], total);
    EXPECT_EQ(accumulator.close_window(layout, {0}).events.back(), total);
  }
}

TEST(Accumulator, CoverageIsTheGroupsOwnRatioOfCpuTime) {
  Accumulator accumulator(small_layout());
  accumulator.add({28, 0, 5, 11, 11, 0});  // the scheduler's clock is well ahead of the counter's
  EXPECT_EQ(accumulator.close_window(small_layout(), {0}).counted_ns[0], 28);
  accumulator.add({100, 0, 5, 20, 10, 20});
  EXPECT_EQ(accumulator.close_window(small_layout(), {0}).counted_ns[0], 28 + 25);
  accumulator.add({8, 0, 0, 0, 0, 0});  // no sample fell on this work
  EXPECT_EQ(accumulator.close_window(small_layout(), {0.5}).counted_ns[0], 28 + 25 + 4);
}

TEST(Accumulator, AVeryShortRunIsNotScaledUp) {
  Accumulator accumulator(small_layout());
  EXPECT_EQ(after_window(accumulator, 50, 1e9, 1e3), std::nullopt);
}

TEST(Accumulator, ALongStarvationEndsWithoutASpike) {
  Accumulator accumulator(small_layout());
  for (int scrape = 0; scrape < 240; ++scrape) after_window(accumulator, 0, 15e9, 0);
  EXPECT_EQ(after_window(accumulator, 1500, 15e9, 15e9), 1600);
}

TEST(Accumulator, AGroupThatTheCoreLacksIsAbsent) {
  Accumulator accumulator(small_layout());
  accumulator.add({10, 3, 0, 0, 0, 10});
  EXPECT_EQ(accumulator.close_window(small_layout(), {0}), (Totals{{10, 3, std::nullopt}, {0}}));
}

}  // namespace
}  // namespace pmuscope::test
