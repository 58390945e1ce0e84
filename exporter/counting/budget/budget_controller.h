#pragma once

#include <vector>

#include "counting/budget/counting_states.h"
#include "counting/budget/sampling_rates.h"
#include "counting/budget/tracepoint_limiter.h"

namespace pmuscope {

// The control loop of the overhead budget. Four times a second it measures what counting has cost
// each CPU, and applies what CountingStates decides.
class BudgetController {
 public:
  // The arguments must outlive the controller. The hooks have just been attached.
  BudgetController(const Environment& environment, std::optional<double> budget, const Plan& plan,
                   const std::vector<CounterPlace>& places, const HookCost& cost, BpfPrograms& bpf,
                   CpuSet& cpus);

  // Ends an interval. `serves_requests` says whether requested sweeps are using their share.
  void observe(Time now, TracepointLimiter& tracepoints, bool serves_requests);

  // Leaves the exporter's CPU time up to now out of the current interval.
  void forget_own_time() { own_seconds_ = clocks_.cpu_seconds(); }

  // Chooses the sampling periods again. observe() does this too.
  void adjust_periods(Time now);

  // These two are as in Engine.
  void request_overflows(Time now, const std::vector<OverflowRequest>& requests);
  std::vector<CpuAllowance> allowances() const;

  const SamplingRates& rates() const { return rates_; }

  // For how long the budget has made at least one count an estimate.
  Duration estimated_time(Time now) const {
    return estimated_time_ + (estimating_ ? now - observed_at_ : Duration::zero());
  }

 private:
  // A CPU's totals at the end of the last interval.
  struct Reading {
    pmu_cpu_stats stats{};
    uint32_t switches = 0;
  };

  std::vector<CpuLoad> measure_loads(const std::vector<double>& tracepoint_seconds,
                                     double request_seconds);
  void apply_states();
  bool makes_estimates() const;

  const Clocks& clocks_;
  bool has_budget_;  // without one, every CPU stays exact
  double budget_;
  const HookCost& cost_;
  BpfPrograms& bpf_;
  CpuSet& cpu_set_;
  SamplingRates rates_;
  CountingStates states_;
  std::vector<Reading> readings_;     // in the order of cpu_set_.cpus()
  std::vector<double> spent_shares_;  // of each CPU by counting, as a moving average
  Time observed_at_ = clocks_.now();
  double own_seconds_ = clocks_.cpu_seconds();
  bool estimating_ = false;
  Duration estimated_time_{};  // until observed_at_
};

}  // namespace pmuscope
