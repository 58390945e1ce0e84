#pragma once

#include <random>
#include <vector>

#include "counting/budget/hook_cost.h"
#include "counting/budget/profile_budget.h"
#include "counting/budget/sampling_period.h"
#include "counting/budget/throttling.h"
#include "counting/engine/options.h"
#include "counting/kernel/cpu_set.h"
#include "events/plan/profiled_event.h"

namespace pmuscope {

// Keeps the profile's overflows and stacks within what counting leaves of the budget. On a CPU that
// is not exact, the counters overflow as SamplingRates has them do.
class ProfileRates {
 public:
  // All that is passed must outlive it.
  ProfileRates(const Environment& environment, const EngineOptions& options, const Plan& plan,
               const std::vector<ProfiledEvent>& events, const HookCost& cost, Probe& probe,
               const CpuSet& cpus);

  // Ends an interval. It follows each change of a CPU's mode.
  void observe(Time now);

  // Sets the periods anew; observe does so too.
  void adjust_periods(Time now);

  // Turns the events for faults on and off in a storm of them. Returns when to call it again.
  Time switch_faults(Time now);

  // An estimate of what those events have cost the faults that did not overflow.
  double fault_seconds() const { return seen_faults_ * FaultDuty::kFaultSeconds; }

  // Takes CPU time that the reader of stacks has spent, and returns the share of one CPU that it
  // may.
  double charge_reader(double seconds);

 private:
  struct CpuRates {
    std::vector<SamplingPeriod> periods;  // by event
    ProfileRoom room;
    FaultDuty duty;
    bool sees_faults = true;
    pmu_cpu_stats stats{};  // at the end of the last interval
    uint64_t openings = 0;
    uint64_t clock_ns = 0;
  };

  bool interrupts(const ProfiledEvent& event) const;
  double overflows_per_second(const CpuRates& rates, pmu_hook hook) const;
  void choose_clock(Time now);
  void adjust_cpu(Time now, CpuRates& rates, const CpuSet::Cpu& cpu, const pmu_cpu_stats& stats);

  Kernel& kernel_;
  const Clocks& clocks_;
  std::minstd_rand& random_;
  bool has_budget_;
  double budget_;
  const Plan& plan_;
  const std::vector<ProfiledEvent>& events_;
  const HookCost& cost_;
  Probe& probe_;
  const CpuSet& cpu_set_;
  Throttling throttling_;
  std::vector<CpuRates> cpus_;  // as cpu_set_.cpus()
  SamplePrice price_;
  double allowance_ = 0;
  double seen_faults_ = 0;
  double duty_phase_ = 0;      // how late in this interval they are on, from 0 to 1
  double reader_seconds_ = 0;  // in this interval
  double own_seconds_ = clocks_.cpu_seconds();
  Time observed_at_ = clocks_.now();
  Time clock_chosen_at_{};
  uint64_t clock_ns_ = 0;
};

}  // namespace pmuscope
