#pragma once

#include <random>
#include <vector>

#include "counting/budget/sampling_period.h"
#include "counting/engine/columns.h"
#include "counting/engine/cpu_set.h"
#include "counting/engine/hook_cost.h"
#include "counting/engine/throttling.h"

namespace pmuscope {

// Keeps the periods of each CPU's counters and of its tick at what that CPU can afford.
class SamplingRates {
 public:
  SamplingRates(const Environment& environment, const Plan& plan, const Columns& columns,
                const HookCost& cost, size_t cpus);

  // `limit` is the share of the CPU that sampling may take. A CPU that is exact is not interrupted.
  void adjust(Time now, size_t index, const CpuSet::Cpu& cpu, const Probe::CpuStats& stats,
              double limit);

  // Of all CPUs; 0 if none samples the counter at its overflows.
  double longest_period(size_t counter) const;

  // What one overflow costs, as far as the calls so far tell.
  double overflow_seconds(const pmu_cpu_stats& stats) const;

 private:
  struct CpuRates {
    std::vector<SamplingPeriod> periods;  // by counter
    bool sampling = false;
    uint64_t openings = 0;
    uint64_t tick_ns = 0;
    uint64_t ticks = 0;
    uint64_t idle_ticks = 0;
  };

  double call_seconds(const pmu_cpu_stats& stats, pmu_hook hook) const;
  void adjust_tick(CpuRates& rates, const CpuSet::Cpu& cpu, const pmu_cpu_stats& stats,
                   double limit);

  Kernel& kernel_;
  std::minstd_rand& random_;
  const Plan& plan_;
  const Columns& columns_;
  const HookCost& cost_;
  Throttling throttling_;
  std::vector<CpuRates> cpus_;
};

}  // namespace pmuscope
