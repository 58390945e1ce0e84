#include "profiling/runtimes/hotspot/turnover.h"

#include <gtest/gtest.h>

#include "made_up_memory.h"

namespace pmuscope {
namespace {

// A JVM whose three counters are the first words of its memory, followed by one piece of code.
class Turnover : public testing::Test {
 protected:
  static constexpr uint64_t kCounters = MadeUpMemory::kStart;
  struct Counts {
    uint64_t collections, compilations, unloaded_classes;
  };

  static JvmLayout layout_of(int major) {
    return {.major = major, .counters = {kCounters, kCounters, kCounters, kCounters, 0, 8, 16}};
  }

  const Sample& sample_at(uint64_t time_ns, const Counts& counts) {
    frame_ = {.values = {0, counts.compilations, counts.unloaded_classes}};
    sample_ = {.time_ns = time_ns, .walked = {true, true, counts.collections, {&frame_, 1}}};
    return sample_;
  }

  // Whether code that is first read this long after a sample with counts of 0 is trusted.
  bool trusts(JvmTurnover& turnover, uint64_t delay_ns, const Counts& counts_by_then) {
    process_.put(kCounters, bytes_of(counts_by_then));
    const Sample& sample = sample_at(process_.now_ns + 1, {});
    process_.now_ns = sample.time_ns + delay_ns;
    RemoteMemory memory = process_.after(sample.time_ns);
    code = std::make_shared<WatchedInJvm>();
    code->is_compiled = is_compiled;
    code->witness_word(memory, kCounters + 24);
    return turnover.was_there(code, sample) && turnover.confirm({sample, {}, memory, {}});
  }

  std::shared_ptr<WatchedInJvm> code;
  bool is_compiled = true;

 private:
  MadeUpMemory process_;
  pmu_script_frame frame_{};
  Sample sample_;
};

constexpr uint64_t kSecondNs = 1'000'000'000;

TEST_F(Turnover, NewCodeIsTrustedUnlessItCanHaveBeenBothFreedAndReplaced) {
  JvmTurnover turnover(layout_of(21));
  EXPECT_TRUE(trusts(turnover, kSecondNs, {1, 0, 1}));
  EXPECT_TRUE(trusts(turnover, kSecondNs, {0, 1, 0}));
  EXPECT_FALSE(trusts(turnover, 1, {1, 1, 0}));
  is_compiled = false;
  EXPECT_TRUE(trusts(turnover, kSecondNs, {1, 1, 0}));
  EXPECT_FALSE(trusts(turnover, 1, {1, 0, 1}));
}

TEST_F(Turnover, ASweeperFreesCodeWithoutACollection) {
  JvmTurnover turnover(layout_of(17));
  EXPECT_TRUE(trusts(turnover, 1000, {0, 1, 0}));
  EXPECT_FALSE(trusts(turnover, kSecondNs, {0, 1, 0}));
}

TEST_F(Turnover, KnownCodeIsCheckedOnlyWhenTheCountersHaveMoved) {
  JvmTurnover turnover(layout_of(21));
  ASSERT_TRUE(trusts(turnover, 1, {}));
  EXPECT_FALSE(turnover.needs_check(*code, sample_at(kSecondNs, {1, 0, 1})));
  EXPECT_FALSE(turnover.needs_check(*code, sample_at(kSecondNs, {0, 1, 0})));
  EXPECT_TRUE(turnover.needs_check(*code, sample_at(kSecondNs, {1, 1, 0})));
  EXPECT_TRUE(turnover.needs_check(*code, Sample{.time_ns = kSecondNs}));
}

}  // namespace
}  // namespace pmuscope
