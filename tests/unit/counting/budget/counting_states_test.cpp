#include "counting/budget/counting_states.h"

#include <gmock/gmock.h>

#include "counting/budget/queue_timers.h"
#include "counting/budget/schedule.h"

namespace pmuscope::test {
namespace {

using namespace std::chrono_literals;
using enum CpuState;
using testing::ElementsAre;

// Two CPUs with a budget of 1%. A call costs 30 ns, and reading the counters 200 ns more.
class TwoCpus {
 public:
  explicit TwoCpus(const std::vector<pmu_hook>& detachable) {
    for (const pmu_hook hook : detachable)
      states.allow_detaching(now_, hook, hook == PMU_HOOK_SWITCH);
  }

  // The second CPU is quiet. The first spends `renaming` of its time in the hook on renames.
  std::vector<CpuState> run(Duration time, double switches_per_second, double renaming = 0) {
    const double seconds = to_seconds(Schedule::kInterval);
    for (const Time end = now_ + time; now_ < end;) {
      std::vector<CpuLoad> loads = {{switches_per_second * seconds}, {100 * seconds}};
      for (size_t cpu = 0; cpu < loads.size(); ++cpu) {
        const CpuState state = states.state(cpu);
        const double each = state == kDetached ? 0 : kCall + (state == kExact ? 200e-9 : 0);
        loads[cpu].spent[PMU_HOOK_SWITCH] = loads[cpu].switches * each;
      }
      if (!states.is_detached(PMU_HOOK_RENAME))
        loads[0].spent[PMU_HOOK_RENAME] = renaming * seconds;
      now_ += Schedule::kInterval;
      states.observe(now_, seconds, loads);
    }
    return {states.state(0), states.state(1)};
  }

  static constexpr double kCall = 30e-9;
  CountingStates states{0.01, 2, {kCall, kCall, kCall, kCall}};

 private:
  Time now_{1h};
};

TEST(CountingStates, GoFromExactToSampledToDetachedAndBack) {
  TwoCpus host({PMU_HOOK_SWITCH});
  EXPECT_THAT(host.run(10s, 20'000), ElementsAre(kExact, kExact));
  EXPECT_THAT(host.run(1s, 80'000), ElementsAre(kSampled, kExact));
  EXPECT_THAT(host.run(1s, 500'000), ElementsAre(kDetached, kDetached));
  EXPECT_THAT(host.run(60s, 500'000), ElementsAre(kDetached, kDetached));
  EXPECT_THAT(host.run(5s, 70'000), ElementsAre(kSampled, kExact));
  EXPECT_THAT(host.run(5s, 100), ElementsAre(kExact, kExact));
}

TEST(CountingStates, AHookThatMayNotBeDetachedLeavesTheQuietCpuExact) {
  EXPECT_THAT(TwoCpus({}).run(10s, 500'000), ElementsAre(kSampled, kExact));
}

TEST(CountingStates, AStormOfRenamesDetachesOnlyTheirHook) {
  TwoCpus host({PMU_HOOK_SWITCH, PMU_HOOK_RENAME, PMU_HOOK_MOVE});
  EXPECT_THAT(host.run(1s, 100, 0.2), ElementsAre(kExact, kExact));
  EXPECT_TRUE(host.states.is_detached(PMU_HOOK_RENAME));
  EXPECT_FALSE(host.states.is_detached(PMU_HOOK_MOVE));
  host.run(30s, 100);
  EXPECT_FALSE(host.states.is_detached(PMU_HOOK_RENAME));
}

TEST(CountingStates, OtherHooksGetTheShareOfSwitchesWhereNoCounterIsRead) {
  const auto detaches = [](double switch_hook, double moves) {
    Time now{1h};
    CountingStates states(0.01, 1, {});
    states.allow_detaching(now, PMU_HOOK_MOVE, false);
    CpuLoad load;
    load.spent[PMU_HOOK_SWITCH] = switch_hook;
    load.spent[PMU_HOOK_MOVE] = moves;
    for (int i = 0; i < 5; ++i) states.observe(now += 1s, 1, {load});
    return states.is_detached(PMU_HOOK_MOVE);
  };
  EXPECT_FALSE(detaches(0, 0.0075));
  EXPECT_TRUE(detaches(0, 0.0085));
  EXPECT_FALSE(detaches(0.001, 0.0045));
  EXPECT_TRUE(detaches(0.001, 0.0075));
}

TEST(Schedule, RequestsGetATenthOfTheBudget) {
  const Time start(1h);
  Schedule schedule(start, 0.01, 5min);
  EXPECT_TRUE(schedule.may_serve_requests(start));
  schedule.note_requests_served(start, start + 100us);
  EXPECT_FALSE(schedule.may_serve_requests(start + 99ms));
  EXPECT_TRUE(schedule.may_serve_requests(start + 101ms));
  EXPECT_NEAR(to_seconds(schedule.next_deadline(true) - start), 0.1, 1e-6);
  EXPECT_EQ(schedule.next_deadline(false), start + 250ms);
}

TEST(Schedule, AnIntervalEndsOnceAndAKeepaliveComesTwiceInARetention) {
  const Time start(1h);
  Schedule schedule(start, 0.01, 60s);
  EXPECT_FALSE(schedule.ends_interval(start + 249ms));
  EXPECT_TRUE(schedule.ends_interval(start + 2s));
  EXPECT_FALSE(schedule.ends_interval(start + 2s));
  EXPECT_FALSE(schedule.keepalive_is_due(start + 29s));
  EXPECT_TRUE(schedule.keepalive_is_due(start + 30s));
  schedule.note_keepalive(start + 30s);
  EXPECT_FALSE(schedule.keepalive_is_due(start + 59s));
}

TEST(QueueRate, IsFastOnlyWhileThereAreWaitersAndAsFarAsItIsPaidFor) {
  QueueRate rate;
  EXPECT_EQ(rate.hertz(Time(10s), false, 1000), 7);
  EXPECT_EQ(rate.hertz(Time(11s), true, 1000), 97);
  EXPECT_EQ(rate.hertz(Time(12s), false, 40), 37);
  EXPECT_EQ(rate.hertz(Time(12s), false, 35), 37) << "a small change of the cost";
  EXPECT_EQ(rate.hertz(Time(12s), false, 0.1), 3);
  EXPECT_EQ(rate.hertz(Time(15s), false, 1000), 7);
}

}  // namespace
}  // namespace pmuscope::test
