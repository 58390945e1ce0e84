#pragma once

#include <vector>

#include "counting/budget/tracepoint_budget.h"
#include "counting/kernel/cpu_set.h"

namespace pmuscope {

// Reads how often the plan's tracepoints are hit, and closes for good those that cost too much.
class TracepointWatch {
 public:
  // All that is passed must outlive it.
  TracepointWatch(const Environment& environment, const Plan& plan, CpuSet& cpus,
                  std::optional<double> budget);

  // Ends an interval. Returns what they cost each CPU in it, in seconds.
  std::vector<double> observe(Time now);

  double spent_seconds() const { return spent_seconds_; }

  // By event of the plan.
  std::vector<bool> closed_events() const;

 private:
  struct CpuHits {
    uint64_t openings = 0;       // as in CpuSet::Cpu
    std::vector<uint64_t> read;  // as counters_
    TracepointBudget budget;
  };

  void close(uint64_t counters);

  Kernel& kernel_;
  const Plan& plan_;
  CpuSet& cpu_set_;
  std::optional<double> budget_;
  std::vector<size_t> counters_;  // the plan's tracepoints
  std::vector<CpuHits> cpus_;
  uint64_t closed_ = 0;  // bit i: counter i
  Time observed_at_;
  double spent_seconds_ = 0;
};

}  // namespace pmuscope
