#include <gtest/gtest.h>

#include "counting/budget/hook_cost.h"
#include "counting/engine/columns.h"
#include "counting/engine/queue_sample_sums.h"
#include "counting/engine/reopen_trigger.h"
#include "counting/engine/row_reader.h"
#include "events/plan/builtin_events.h"
#include "events/planning/thread_counts.h"

namespace pmuscope::test {
namespace {

using namespace std::chrono_literals;

Plan mixed_plan() {
  const auto counted = [](std::string encoding, std::vector<size_t> counters,
                          std::optional<size_t> group = {}) {
    return PlannedEvent{
        .counters = std::move(counters), .group = group, .origins = {{"", std::move(encoding)}}};
  };
  PlannedEvent faults = counted("generic:page-faults", {0});
  faults.builtin = builtin_with_stem("page_faults");
  return {.events = {{.builtin = builtin_with_stem("cpu_seconds")},
                     faults,
                     counted("generic:page-faults:u", {1}),
                     counted("0x1+0x2", {2, 3}, 0),
                     counted("0x3", {4}, 1)},
          .counters = {{}, {}, {.group = 0}, {.group = 0}, {.group = 1}},
          .groups = {"0", "1"}};
}

using Places = std::vector<size_t>;

TEST(Columns, AGroupsTimesFollowItsLeader) {
  const auto [layout, counters] = columns_of(mixed_plan());
  constexpr size_t kFirst = PMU_FIXED_COLUMNS;
  EXPECT_EQ(layout.columns, kFirst + 11);
  EXPECT_EQ(layout.events[0].columns, Places{PMU_CLOCK_NS});
  EXPECT_EQ(layout.events[1].columns, Places{kFirst});
  EXPECT_EQ(layout.events[3].columns, (Places{kFirst + 2, kFirst + 6}));
  EXPECT_EQ(layout.groups[0].running_column, kFirst + 4);
  EXPECT_EQ(layout.groups[1].enabled_column, kFirst + 8);
  EXPECT_EQ(counters[3].leader_column, kFirst + 2);
  EXPECT_TRUE(counters[0].known_by_threads);
  EXPECT_FALSE(counters[1].known_by_threads);
}

TEST(Columns, AnEventFromThreadCountsNeedsNoCounterUnlessItHasAModifier) {
  const Plan plan = with_thread_counts(mixed_plan());
  EXPECT_EQ(plan.counters.size(), 4);
  EXPECT_EQ(plan.events[1].origins.at(0).encoding, "task:min_flt+maj_flt");
  const Layout layout = columns_of(plan).layout;
  EXPECT_EQ(layout.events[0].columns, Places{PMU_RUNTIME_NS});
  EXPECT_EQ(layout.events[1].columns, (Places{PMU_MINOR_FAULTS, PMU_MAJOR_FAULTS}));
  EXPECT_EQ(layout.events[2].columns, Places{PMU_FIXED_COLUMNS});
}

TEST(HookCost, AddsCallsAndInterruptsToWhatTheProgramsTimed) {
  pmu_cpu_stats stats{};
  stats.hooks[PMU_HOOK_SWITCH] = {.calls = 1000, .ns = 50'000};
  stats.hooks[PMU_HOOK_OVERFLOW] = {.calls = 10};
  const CallCosts calls{.switch_seconds = 100e-9, .other_seconds = 40e-9};
  const SecondsByHook seconds = HookCost(calls, 2e-6, true).between({}, stats);
  EXPECT_DOUBLE_EQ(seconds[PMU_HOOK_SWITCH], 150e-6);
  EXPECT_DOUBLE_EQ(seconds[PMU_HOOK_OVERFLOW], 20.4e-6);
  EXPECT_DOUBLE_EQ(HookCost(calls, 2e-6, false).between({}, stats)[PMU_HOOK_OVERFLOW], 0.4e-6);
}

TEST(QueueSampleSums, AFloodOfPairsLosesNeighboursNamesAndNoWait) {
  QueueSampleSums sums;
  constexpr uint64_t kRunners = 2 * QueueSampleSums::kMaxPairs;
  for (uint64_t running = 1; running <= kRunners; ++running) {
    sums.add({running, 10, {7, PMU_YIELDS, 0, 8 | PMU_YIELDS}});
  }
  const auto taken = sums.take();
  EXPECT_EQ(taken.size(), QueueSampleSums::kMaxPairs + 2);
  std::map<std::pair<uint64_t, bool>, double> by_waiter;
  for (const auto& [pair, sum] : taken) by_waiter[{pair.waiter, pair.yields}] += sum.ns;
  EXPECT_EQ(by_waiter,
            (decltype(by_waiter){{{7, false}, 10 * kRunners}, {{8, true}, 10 * kRunners}}));
}

using Change = ReopenTrigger::Change;

TEST(Suspend, IsNoticedOnceAndALateReadingIsNot) {
  ReopenTrigger trigger(5s);
  EXPECT_EQ(trigger.change({}, 4s, true), Change::kNone);
  EXPECT_EQ(trigger.change({}, 5s, true), Change::kNone);
  EXPECT_EQ(trigger.change({}, 65s, true), Change::kResume);
  EXPECT_EQ(trigger.change({}, 65s, true), Change::kNone);
}

TEST(ReopenTrigger, GivesUpTheCountersUntilItsTimeAlsoThroughASuspend) {
  ReopenTrigger trigger(0s);
  trigger.release_until(Time(10s));
  EXPECT_EQ(trigger.change(Time(1s), 0s, true), Change::kRelease);
  EXPECT_EQ(trigger.change(Time(2s), 0s, false), Change::kNone);
  EXPECT_EQ(trigger.change(Time(3s), 60s, false), Change::kResume);
  EXPECT_FALSE(trigger.wants_hardware(Time(3s)));
  EXPECT_EQ(trigger.change(Time(10s), 60s, false), Change::kRetake);
  EXPECT_EQ(trigger.change(Time(11s), 60s, true), Change::kNone);
}

TEST(Suspend, TheJumpOfACounterThatWasResetIsDropped) {
  EXPECT_EQ(credible_count(uint64_t{1} << 47, 60), 0);
  EXPECT_EQ(credible_count(static_cast<uint64_t>(-3), 60), 0);
  EXPECT_EQ(credible_count(60 * 30'000'000'000, 60), 1.8e12);
}

}  // namespace
}  // namespace pmuscope::test
