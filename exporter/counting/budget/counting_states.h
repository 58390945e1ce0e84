#pragma once

#include <array>
#include <map>
#include <vector>

#include "bpf/abi.h"
#include "counting/budget/governor.h"
#include "counting/budget/hook_limiter.h"

namespace pmuscope {

// How one CPU's counters are read.
enum class CpuState {
  kExact,     // at each change of owner
  kSampled,   // at their overflows; the switch hook returns at once on this CPU
  kDetached,  // at their overflows, as on all CPUs; there is no switch hook
};

using SecondsByHook = std::array<double, PMU_HOOKS>;

// What one CPU did in an interval.
struct CpuLoad {
  double switches = 0;          // seen by the hook or not
  SecondsByHook spent{};        // in the programs, their calls and their interrupts
  double exporter_seconds = 0;  // this CPU's part of the exporter's CPU time
  double request_seconds = 0;   // how much of that goes to requested sweeps, on average
  double tracepoint_seconds = 0;
};

// The state of each CPU and hook, as the overhead budget decides it. It only decides: the caller
// measures, and carries out.
class CountingStates {
 public:
  // The budget is a share of one CPU. `call_seconds` is each hook's cost when it returns at once.
  CountingStates(double budget, size_t cpus, const SecondsByHook& call_seconds);

  // Lets a hook that has just been attached be detached in a storm. `end_is_seen` says whether the
  // loads then still show how busy it would be.
  void allow_detaching(Time now, pmu_hook hook, bool end_is_seen);

  // Takes an interval that ends now, with a load for each CPU.
  void observe(Time now, double seconds, const std::vector<CpuLoad>& loads);

  CpuState state(size_t cpu) const;
  bool is_detached(pmu_hook hook) const;

  // The share of a CPU that sampling may take.
  double sampling_limit(size_t cpu) const { return governors_[cpu].sampling_limit(); }

  // The seconds that one of the other sources (see shares.h) may spend in an interval, given that
  // it has spent `own`.
  double limit_of_other_source(const CpuLoad& load, double seconds, double own) const;

 private:
  double other_sources(const CpuLoad& load, double seconds) const;
  double usage(pmu_hook hook, const CpuLoad& load, double seconds) const;

  double budget_;
  SecondsByHook call_seconds_;
  std::vector<Governor> governors_;  // by CPU
  std::map<pmu_hook, HookLimiter> limiters_;
};

}  // namespace pmuscope
