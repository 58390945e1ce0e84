#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <map>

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

  void add(const pmu_queue_sample& sample);
  bool is_full() const { return sums_.size() >= kMaxPairs; }
  std::map<Pair, Sum> take();

 private:
  std::map<Pair, Sum> sums_;
};

}  // namespace pmuscope
