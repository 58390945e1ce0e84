#include "counting/engine/sighting_sums.h"

#include <utility>

namespace pmuscope {

void SightingSums::add(const pmu_sighting& sighting) {
  for (const uint64_t entry : sighting.waiters) {
    Pair pair{entry & ~PMU_YIELDS, sighting.running, (entry & PMU_YIELDS) != 0};
    if (pair.waiter == 0) continue;
    if (is_full() && pair.running != pair.waiter && !sums_.contains(pair)) pair.running = 0;
    Sum& sum = sums_[pair];
    sum.ns += static_cast<double>(sighting.ns);
    ++sum.count;
  }
}

std::map<SightingSums::Pair, SightingSums::Sum> SightingSums::take() {
  return std::exchange(sums_, {});
}

}  // namespace pmuscope
