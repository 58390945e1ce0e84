#pragma once

#include <map>
#include <vector>

#include "budget/governor.h"
#include "budget/hook_gate.h"
#include "engine/options.h"
#include "engine/sampling_rates.h"

namespace pmuscope {

// Measures what counting costs each CPU, and carries out what the governors and gates decide.
class BudgetKeeper {
 public:
  static constexpr Duration kInterval = std::chrono::milliseconds(250);

  // All that is passed must outlive it. The hooks have just been attached.
  BudgetKeeper(const EngineOptions& options, const Plan& plan, const Columns& columns,
               const HookCost& cost, Probe& probe, CpuSet& cpus);

  // Ends an interval.
  void observe(Time now);

  // Sets the periods anew; observe does so too.
  void adjust_periods(Time now);

  const SamplingRates& rates() const { return rates_; }

  // The time so far in which it has made some count an estimate.
  Duration estimated_time(Time now) const;

 private:
  struct Cpu {
    Governor governor;
    pmu_cpu_stats last{};
    uint32_t last_switches = 0;
  };

  void apply_gates();
  void note_exactness(Time now);

  double budget_;
  const HookCost& cost_;
  Probe& probe_;
  CpuSet& cpu_set_;
  SamplingRates rates_;
  std::vector<Cpu> cpus_;  // as cpu_set_.cpus()
  std::map<pmu_hook, HookGate> gates_;
  Time observed_at_ = Clock::now();
  double own_seconds_;
  std::optional<Time> estimating_since_;
  Duration estimated_before_{};
};

}  // namespace pmuscope
