// How the batcher shares its time between cgroups, with a fake clock and a fixed seed.

#include "profiling/symbolizer/service/batcher.h"

#include <gtest/gtest.h>

#include <cmath>

#include "support/host/fake_clocks.h"

namespace pmuscope::test {
namespace {

using namespace std::chrono_literals;

// The batcher times a sample by reading its CPU time before and after.
struct CostlyClocks : FakeClocks {
  double cpu_seconds() const override {
    return spent += std::exchange(is_second_reading, true) ? std::exchange(cost, 0) : 0;
  }

  mutable double spent = 0;
  mutable double cost = 0;
  mutable bool is_second_reading = false;
};

class SharedBatcher : public testing::Test {
 protected:
  struct Sent {
    uint64_t batches = 0;
    uint64_t samples = 0;
    uint64_t over_budget = 0;
    uint64_t weight = 0;
  };

  static constexpr double kAllowance = 0.005;

  // A sample of weight 1 in this process, whose unwinding takes `cost`.
  void add(uint64_t cgroup, Duration cost) {
    const std::array<uint64_t, 1> frames = {reinterpret_cast<uint64_t>(&system_clocks)};
    const auto pid = static_cast<uint32_t>(::getpid());
    ProfileSample taken{.sample = {.pid = pid,
                                   .time_ns = monotonic_ns(),
                                   .count = 1,
                                   .weight = 1,
                                   .user_frames = frames},
                        .process = {.self = {pid, pid}},
                        .cgroup_id = cgroup,
                        .image_id = 1};
    clocks.cost = to_seconds(cost);
    clocks.is_second_reading = false;
    batcher.add(taken);
    clocks.cost = 0;
  }

  void pass_a_second(double allowance = kAllowance) {
    clocks.advance(1s);
    batcher.step(allowance, false);
  }

  CostlyClocks clocks;
  std::map<uint64_t, Sent> sent;  // by cgroup
  StackBatcher batcher{clocks, 1, [this](const StackBatch& batch) {
                         Sent& sum = sent[batch.cgroup_id];
                         ++sum.batches;
                         for (const StackSample& stack : batch.profile.samples) {
                           if (stack.end == StackEnd::kOverBudget) sum.over_budget += stack.count;
                           sum.samples += stack.count;
                           sum.weight += stack.weight;
                         }
                       }};
};

TEST_F(SharedBatcher, ACostlyCgroupLosesOnlyItsOwnStacksAndNoWeight) {
  constexpr uint64_t kSamples = 100'000;
  for (uint64_t i = 0; i < kSamples; ++i) add(2, 100us);
  add(1, 100us);
  batcher.send_all();
  EXPECT_EQ(sent[1].over_budget, 0);
  EXPECT_EQ(sent[1].weight, 1);
  // A new cgroup has 0.4 s to spend.
  EXPECT_NEAR(sent[2].samples - sent[2].over_budget, 4000, 1);
  EXPECT_GT(sent[2].over_budget, 0);
  // Each sample that is thinned out to one in 32 adds a variance of 31.
  EXPECT_NEAR(sent[2].weight, kSamples, 4.5 * std::sqrt(31.0 * kSamples));
}

TEST_F(SharedBatcher, OneCgroupSpendsAtMostItsShareAndAllAtMostTheWhole) {
  for (const auto& [cgroups, share] : {std::pair{1, 0.3}, {20, 1.2}}) {
    const auto run = [&, count = cgroups](int seconds) {
      const double before = clocks.spent;
      for (int second = 0; second < seconds; ++second) {
        for (int i = 0; i < 200; ++i) add(1 + i % count, 1ms);
        pass_a_second();
      }
      return (clocks.spent - before) / seconds;
    };
    run(40);  // until the buckets are empty
    // At the start and at the end, a bucket may be overdrawn by one second's samples.
    EXPECT_NEAR(run(100), share * kAllowance, cgroups == 1 ? 0.0005 : 0.002) << cgroups;
  }
}

TEST_F(SharedBatcher, WithTheBudgetOffEverySampleIsUnwound) {
  pass_a_second(INFINITY);
  for (int i = 0; i < 1000; ++i) add(1, 10ms);
  batcher.send_all();
  EXPECT_EQ(sent[1].samples, 1000);
  EXPECT_EQ(sent[1].over_budget, 0);
}

TEST_F(SharedBatcher, ANewCgroupsBatchesComeSoonerAndAFlushSendsThemAtOnce) {
  std::vector<int> seconds;
  for (int second = 1; second <= 36; ++second) {
    add(1, 0s);
    pass_a_second();
    if (sent[1].batches > seconds.size()) seconds.push_back(second);
  }
  EXPECT_EQ(seconds, (std::vector{1, 3, 7, 15, 25, 35}));
  batcher.step(kAllowance, true);
  EXPECT_EQ(sent[1].samples, 36);
}

}  // namespace
}  // namespace pmuscope::test
