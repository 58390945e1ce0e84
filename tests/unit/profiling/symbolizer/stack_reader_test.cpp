// How the reader shares its time between cgroups, with a fake clock and a fixed seed.

#include "profiling/symbolizer/stack_reader.h"

#include <gtest/gtest.h>

#include <cmath>

#include "support/host/fake_clocks.h"

namespace pmuscope::test {
namespace {

using namespace std::chrono_literals;

// The reader times a sample by reading its CPU time before and after.
struct CostlyClocks : FakeClocks {
  double cpu_seconds() const override {
    return spent += std::exchange(is_second_reading, true) ? std::exchange(cost, 0) : 0;
  }

  mutable double spent = 0;
  mutable double cost = 0;
  mutable bool is_second_reading = false;
};

class SharedReader : public testing::Test {
 protected:
  struct Sent {
    uint64_t batches = 0;
    uint64_t samples = 0;
    uint64_t unread = 0;
    uint64_t weight = 0;
  };

  static constexpr double kAllowance = 0.005;

  // A sample of weight 1 in this process, which takes so long to unwind.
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
    reader.add(taken);
    clocks.cost = 0;
  }

  void pass_a_second(double allowance = kAllowance) {
    clocks.advance(1s);
    reader.step(allowance, false);
  }

  CostlyClocks clocks;
  std::map<uint64_t, Sent> sent;  // by cgroup
  StackReader reader{clocks, 1, [this](const StackBatch& batch, uint64_t unread) {
                       Sent& sum = sent[batch.cgroup_id];
                       ++sum.batches;
                       sum.unread += unread;
                       for (const LabelledStack& stack : batch.stacks.stacks) {
                         sum.samples += stack.count;
                         sum.weight += stack.weight;
                       }
                     }};
};

TEST_F(SharedReader, ACostlyCgroupLosesOnlyItsOwnStacksAndNoWeight) {
  constexpr uint64_t kSamples = 100'000;
  for (uint64_t i = 0; i < kSamples; ++i) add(2, 100us);
  add(1, 100us);
  reader.send_all();
  EXPECT_EQ(sent[1].unread, 0);
  EXPECT_EQ(sent[1].weight, 1);
  // A new cgroup has 0.4 s to spend.
  EXPECT_NEAR(sent[2].samples - sent[2].unread, 4000, 1);
  EXPECT_GT(sent[2].unread, 0);
  // Each sample that is thinned out to one in 32 adds a variance of 31.
  EXPECT_NEAR(sent[2].weight, kSamples, 4.5 * std::sqrt(31.0 * kSamples));
}

TEST_F(SharedReader, OneCgroupSpendsAtMostItsShareAndAllAtMostTheWhole) {
  for (const auto& [cgroups, share] : {std::pair{1, 0.3}, {20, 1.2}}) {
    const auto run = [&, count = cgroups](int seconds) {
      const double before = clocks.spent;
      for (int second = 0; second < seconds; ++second) {
        for (int i = 0; i < 200; ++i) add(1 + i % count, 1ms);
        pass_a_second();
      }
      return (clocks.spent - before) / seconds;
    };
    run(40);  // until its savings are spent
    // At the start and at the end, it may be up to one second's samples in debt.
    EXPECT_NEAR(run(100), share * kAllowance, cgroups == 1 ? 0.0005 : 0.002) << cgroups;
  }
}

TEST_F(SharedReader, WithTheBudgetOffEverySampleIsRead) {
  pass_a_second(INFINITY);
  for (int i = 0; i < 1000; ++i) add(1, 10ms);
  reader.send_all();
  EXPECT_EQ(sent[1].samples, 1000);
  EXPECT_EQ(sent[1].unread, 0);
}

TEST_F(SharedReader, ANewCgroupsBatchesComeSoonerAndAFlushSendsThemAtOnce) {
  std::vector<int> seconds;
  for (int second = 1; second <= 36; ++second) {
    add(1, 0s);
    pass_a_second();
    if (sent[1].batches > seconds.size()) seconds.push_back(second);
  }
  EXPECT_EQ(seconds, (std::vector{1, 3, 7, 15, 25, 35}));
  reader.step(kAllowance, true);
  EXPECT_EQ(sent[1].samples, 36);
}

}  // namespace
}  // namespace pmuscope::test
