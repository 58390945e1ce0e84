#include "counting/engine/queue_sample_sums.h"

#include <utility>

namespace pmuscope {

void QueueSampleSums::add(const pmu_queue_sample& sample) {
  for (const uint64_t entry : sample.waiters) {
    Pair pair{entry & ~PMU_YIELDS, sample.running, (entry & PMU_YIELDS) != 0};
    if (pair.waiter == 0) continue;
    if (is_full() && pair.running != pair.waiter && !sums_.contains(pair)) pair.running = 0;
    Sum& sum = sums_[pair];
    sum.ns += static_cast<double>(sample.ns);
    ++sum.count;
  }
}

std::map<QueueSampleSums::Pair, QueueSampleSums::Sum> QueueSampleSums::take() {
  return std::exchange(sums_, {});
}

}  // namespace pmuscope
