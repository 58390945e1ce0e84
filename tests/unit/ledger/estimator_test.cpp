#include "ledger/estimator.h"

#include <gtest/gtest.h>

#include "unit/ledger/rows.h"

namespace pmuscope::test {
namespace {

constexpr double kMs = 1e6;

std::map<std::string, Counts> shares_by_comm(Estimator& estimator) {
  std::map<std::string, Counts> sums;
  for (const Row& row : estimator.share_out()) {
    add_to(sums.try_emplace(row.comm, row.counts.size()).first->second, row.counts);
  }
  return sums;
}

TEST(Estimator, SharesEachEventByItsOwnProportions) {
  Estimator estimator(small_layout());
  estimator.add({{0,
                  {.rows = {row_of("/a", "a", {6 * kMs, 10, 30, 6 * kMs, 3 * kMs}),
                            row_of("/b", "b", {4 * kMs, 0, 10, 4 * kMs, 2 * kMs})},
                   .unwatched = {100 * kMs, 123, 400, 100 * kMs, 50 * kMs}}}});
  const std::map<std::string, Counts> expected = {{"a", {60 * kMs, 123, 300, 60 * kMs, 30 * kMs}},
                                                  {"b", {40 * kMs, 0, 100, 40 * kMs, 20 * kMs}}};
  EXPECT_EQ(shares_by_comm(estimator), expected);
  EXPECT_TRUE(estimator.share_out().empty()) << "nothing is given twice";
}

TEST(Estimator, AGroupThatRanInNoWindowGivesTasksNoZeros) {
  Estimator estimator(small_layout());
  estimator.add({{0,
                  {.rows = {row_of("/a", "a", {10 * kMs, 0, 0, 10 * kMs, 0})},
                   .unwatched = {100 * kMs, 0, 400, 100 * kMs, 50 * kMs}}}});
  auto shares = shares_by_comm(estimator);
  EXPECT_EQ(shares["a"], (Counts{100 * kMs, 0, 0, 0, 0}));
  EXPECT_EQ(shares[std::string(kOther)], (Counts{0, 0, 400, 100 * kMs, 50 * kMs}));
}

TEST(Estimator, ASurpriseIsNotLostToTheIdleTask) {
  Estimator estimator(small_layout());
  estimator.add({{0, {.idle = {10 * kMs, 10, 0, 0, 0}, .unwatched = {100 * kMs, 350, 0, 0, 0}}}});
  EXPECT_EQ(shares_by_comm(estimator)[std::string(kOther)][kSoftware], 250);
}

TEST(Estimator, KeepsCpusApart) {
  Estimator estimator(small_layout());
  estimator.add(
      {{0, {.rows = {row_of("/a", "a", {10 * kMs, 8})}, .unwatched = {100 * kMs, 100, 0, 0, 0}}},
       {1, {.rows = {row_of("/b", "b", {10 * kMs, 10})}, .unwatched = {100 * kMs, 100, 0, 0, 0}}}});
  auto shares = shares_by_comm(estimator);
  EXPECT_EQ(shares["a"][kSoftware], 100);
  EXPECT_EQ(shares["b"][kSoftware], 100);
}

TEST(Estimator, ABurstThatNoWindowSawIsNotBlamedOnABystander) {
  Estimator estimator(small_layout());
  estimator.add(
      {{0, {.rows = {row_of("/a", "a", {10 * kMs, 1})}, .unwatched = {100 * kMs, 5000, 0, 0, 0}}}});
  auto shares = shares_by_comm(estimator);
  EXPECT_EQ(shares["a"][kSoftware], 40);
  EXPECT_EQ(shares[std::string(kOther)][kSoftware], 4960);
}

TEST(Estimator, DenseWindowsDoNotSpeakForSparseOnes) {
  Estimator estimator(small_layout());
  estimator.add(
      {{0, {.rows = {row_of("/a", "storm", {30 * kMs})}, .unwatched = {970 * kMs, 0, 0, 0, 0}}}});
  estimator.add(
      {{0, {.rows = {row_of("/b", "calm", {600 * kMs})}, .unwatched = {400 * kMs, 0, 0, 0, 0}}}});
  auto shares = shares_by_comm(estimator);
  EXPECT_EQ(shares["storm"][kCpu], 970 * kMs);
  EXPECT_EQ(shares["calm"][kCpu], 400 * kMs);
}

TEST(Estimator, IdleTimeComesFromTheKernelsAccount) {
  Estimator estimator(small_layout());
  estimator.add({{0,
                  {.rows = {row_of("/a", "a", {5 * kMs})},
                   .idle = {5 * kMs, 0, 0, 0, 0},
                   .unwatched = {100 * kMs, 0, 0, 0, 0},
                   .idle_ns = 25 * kMs}}});
  EXPECT_EQ(shares_by_comm(estimator)["a"][kCpu], 80 * kMs);
}

TEST(Estimator, AnIntervalWithNoWindowUsesTheLastOnes) {
  Estimator estimator(small_layout());
  estimator.add({{0, {.rows = {row_of("/a", "a", {10 * kMs, 10})}}}});
  estimator.add({{0, {.unwatched = {20 * kMs, 21, 0, 0, 0}}}});
  EXPECT_EQ(shares_by_comm(estimator)["a"][kSoftware], 21);
}

TEST(Estimator, WhatOnlyTheHookCountsIsExtrapolated) {
  Layout layout = small_layout();
  layout.hook_columns = {kSoftware};
  Estimator estimator(layout);
  estimator.add(
      {{0, {.rows = {row_of("/a", "a", {10 * kMs, 7})}, .unwatched = {100 * kMs, 0, 0, 0, 0}}}});
  EXPECT_EQ(shares_by_comm(estimator)["a"][kSoftware], 70);
}

}  // namespace
}  // namespace pmuscope::test
