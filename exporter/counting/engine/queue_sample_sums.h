#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <map>
#include <utility>

#include "bpf/abi.h"

namespace pmuscope {

// Sums the run-queue samples between two drains, for each pair of a waiting and a running cgroup.
class QueueSampleSums {
 public:
  struct Pair {
    uint64_t waiter = 0;
    uint64_t running = 0;  // 0 once there are too many pairs to tell them apart
    bool yields = false;

    auto operator<=>(const Pair&) const = default;
  };
  struct Sum {
    double ns = 0;
    double count = 0;
  };

  static constexpr size_t kMaxPairs = 16384;

  void add(const pmu_queue_sample& sample) {
    for (const uint64_t entry : sample.waiters) {
      Pair pair{entry & ~PMU_YIELDS, sample.running, (entry & PMU_YIELDS) != 0};
      if (pair.waiter == 0) continue;
      if (is_full() && pair.running != pair.waiter && !sums_.contains(pair)) pair.running = 0;
      Sum& sum = sums_[pair];
      sum.ns += static_cast<double>(sample.ns);
      ++sum.count;
    }
  }

  bool is_full() const { return sums_.size() >= kMaxPairs; }
  std::map<Pair, Sum> take() { return std::exchange(sums_, {}); }

 private:
  std::map<Pair, Sum> sums_;
};

}  // namespace pmuscope
