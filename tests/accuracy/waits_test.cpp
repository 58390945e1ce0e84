// Checks the shares of a wait's causes, in scenarios whose answer is known.

#include "accuracy/bounds.h"
#include "events/perf/affinity.h"
#include "kernel/tenant.h"
#include "workloads/known_work.h"

namespace pmuscope::test {
namespace {

// Measures what a scenario adds to the metrics once it has reached a steady state.
class WaitShares : public testing::Test {
 protected:
  void watch(unsigned seconds) {
    ::sleep(1);
    before_ = exporter_.scrape();
    ::sleep(seconds);
    after_ = exporter_.scrape();
    seconds_ = seconds;
  }

  double growth(const std::string& stem, const Tenant& tenant) const {
    return after_.cgroup(stem, tenant.path()) - before_.cgroup(stem, tenant.path());
  }

  // `cause` is a cause's name, or a neighbour.
  template <typename Cause>
  double share(const Tenant& waiter, const Cause& cause) const {
    return (delay_of(after_, waiter, cause) - delay_of(before_, waiter, cause)) /
           growth("runqueue_wait_seconds", waiter);
  }

  // A cause's time is estimated from all samples, and the wait may be only a part of the whole
  // time. `leeway` is how far the scenario itself may be from `truth`.
  template <typename Cause>
  void expect_share(const Tenant& waiter, const Cause& cause, double truth, double leeway = 0) {
    const double waiting = std::min(1.0, growth("runqueue_wait_seconds", waiter) / seconds_);
    expect_near(share_bound(kSamplesPerSecond * seconds_) / waiting + leeway, truth,
                share(waiter, cause), waiter.path());
  }

 private:
  // With no budget, the timer keeps to this rate on any machine.
  static constexpr double kSamplesPerSecond = 97;

  // The test and the exporter keep off the scenario's CPU.
  Exporter exporter_{{kNoBudget}, [] { pin(0); }};
  CpuPin pinned_{0};
  Scrape before_;
  Scrape after_;
  double seconds_ = 0;
};

TEST_F(WaitShares, NeighboursAreBlamedAsTheyRan) {
  Tenant victim("victim");
  Tenant large("large");
  Tenant small("small");
  Tenant elsewhere("elsewhere");
  large.set_weight(2);
  for (Tenant* tenant : {&victim, &large, &small}) tenant->start(kHog);
  // A guest's CPUs share one thread. While both are busy, the samples themselves decide when each
  // runs, and so are not fair.
  if (!is_guest()) elsewhere.start(kHog, 0);
  watch(10);
  const double ratio = growth("cpu_seconds", large) / growth("cpu_seconds", small);
  EXPECT_NEAR(ratio, 2, 0.2) << "the scheduler did not keep to the weights";
  expect_share(victim, large, ratio / (ratio + 1));
  expect_share(victim, small, 1 / (ratio + 1));
}

class Crowds : public WaitShares, public testing::WithParamInterface<int> {};

// With the larger number of threads, a run-queue sample holds only some of the waiters.
TEST_P(Crowds, ACgroupThatCrowdsItselfIsToldSo) {
  Tenant crowd("crowd");
  crowd.start({"threads=" + std::to_string(GetParam()), "spin=1000"});
  watch(4);
  expect_share(crowd, "self", 1);
}

INSTANTIATE_TEST_SUITE_P(Threads, Crowds, testing::Values(3, 80));

TEST_F(WaitShares, AQuotaIsToldFromCrowdingHoweverManyThreadsItHolds) {
  Tenant one("one");
  Tenant four("four");
  one.set_quota(20);
  four.set_quota(10);
  one.start(kHog);
  four.start({"threads=4", "spin=1000"}, 0);
  watch(10);
  expect_share(one, "quota", 1);
  // In the tenth of the time that the quota allows, three of the four wait for each other.
  expect_share(four, "quota", 4 * 0.9 / (4 * 0.9 + 3 * 0.1));
}

TEST_F(WaitShares, AQuotaAndANeighbourEachGetTheirPart) {
  Tenant victim("victim");
  Tenant hog("hog");
  victim.set_quota(25);
  victim.start(kHog);
  hog.start(kHog);
  watch(10);
  // The limited cgroup needs half of each period to run for a quarter, and is throttled for the
  // other half. The scheduler keeps to that within a tick of 4 ms, in each wait of 75 ms.
  constexpr double kLeeway = 4.0 / 75;
  expect_share(victim, "quota", 2.0 / 3, kLeeway);
  expect_share(victim, hog, 1.0 / 3, kLeeway);
}

// No sample should find the service waiting, except for a few that the machine's own tasks cause.
TEST_F(WaitShares, AServiceThatWakesOftenAndIsAloneBlamesNobody) {
  Tenant service("service");
  service.start({"sleeps=100000000"});
  watch(4);
  EXPECT_GT(growth("context_switches", service), 500);
  EXPECT_GT(growth("runqueue_wait_seconds", service), 0);
  EXPECT_LT(share(service, "contention"), 0.05);
}

TEST_F(WaitShares, WhoeverAskedForLessIsYielding) {
  Tenant hog("hog");
  Tenant niced("niced");
  Tenant batch("batch");
  hog.start(kHog);
  niced.start(kHog, 1, {"nice=5"});
  batch.start(kHog, 1, {"batch"});
  watch(6);
  expect_share(niced, "yielding", 1);
  expect_share(batch, "yielding", 1);
}

TEST_F(WaitShares, ACgroupWithCpuIdleIsYielding) {
  Tenant hog("hog");
  Tenant idle("idle");
  if (!idle.has("cpu.idle")) GTEST_SKIP() << "cpu.idle came in Linux 5.15";
  idle.write("cpu.idle", "1");
  hog.start({"sleeps=1", "spin=5", "pause"});  // the kernel records a wait only when it ends
  idle.start(kHog);
  watch(6);
  expect_share(idle, "yielding", 1);
}

}  // namespace
}  // namespace pmuscope::test
