#include <gtest/gtest.h>

#include "unit/counting/ledger/rows.h"

namespace pmuscope::test {
namespace {

std::optional<double> after_window(Account& account, double count, double enabled, double running) {
  account.add({enabled, 0, count, enabled, running, 0});
  return account.settle(small_layout(), {0}).events[kHardware];
}

TEST(Account, ScalesEachWindowAndNotTheTotals) {
  Account account(small_layout());
  EXPECT_EQ(after_window(account, 100, 10, 5), 200);
  EXPECT_EQ(after_window(account, 1, 10, 10), 201);
  EXPECT_EQ(account.settle(small_layout(), {0}).counted_ns[0], 15);
}

TEST(Account, SlicesThatTheCounterMissedStillWeigh) {
  Account account(small_layout());
  account.add({10, 0, 0, 10, 0, 0});
  EXPECT_EQ(after_window(account, 100, 10, 10), 200);
}

TEST(Account, WithNoRunningTimeThereIsNoEstimateAndTheWindowGoesOn) {
  Account account(small_layout());
  EXPECT_EQ(after_window(account, 0, 10, 0), std::nullopt);
  EXPECT_EQ(after_window(account, 100, 10, 10), 200);
}

TEST(Account, EventsThatShareACounterBothGetItsCount) {
  Layout layout = small_layout();
  layout.events.push_back(layout.events[kHardware]);
  Account account(layout);
  for (const double total : {100, 200}) {
    account.add({10, 0, 100, 10, 10, 0});
    EXPECT_EQ(account.settle(layout, {0}).events[kHardware], total);
    EXPECT_EQ(account.settle(layout, {0}).events.back(), total);
  }
}

TEST(Account, CoverageIsTheGroupsOwnRatioOfCpuTime) {
  Account account(small_layout());
  account.add({28, 0, 5, 11, 11, 0});  // the scheduler's clock is well ahead of the counter's
  EXPECT_EQ(account.settle(small_layout(), {0}).counted_ns[0], 28);
  account.add({100, 0, 5, 20, 10, 20});
  EXPECT_EQ(account.settle(small_layout(), {0}).counted_ns[0], 28 + 25);
  account.add({8, 0, 0, 0, 0, 0});  // no sample fell on this work
  EXPECT_EQ(account.settle(small_layout(), {0.5}).counted_ns[0], 28 + 25 + 4);
}

TEST(Account, AGlimpseIsNotBlownUp) {
  Account account(small_layout());
  EXPECT_EQ(after_window(account, 50, 1e9, 1e3), std::nullopt);
}

TEST(Account, ALongStarvationEndsWithoutASpike) {
  Account account(small_layout());
  for (int scrape = 0; scrape < 240; ++scrape) after_window(account, 0, 15e9, 0);
  EXPECT_EQ(after_window(account, 1500, 15e9, 15e9), 1600);
}

TEST(Account, AGroupThatTheCoreLacksIsAbsent) {
  Account account(small_layout());
  account.add({10, 3, 0, 0, 0, 10});
  EXPECT_EQ(account.settle(small_layout(), {0}), (Totals{{10, 3, std::nullopt}, {0}}));
}

}  // namespace
}  // namespace pmuscope::test
