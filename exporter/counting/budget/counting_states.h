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
  kDetached,  // at their overflows, on every CPU; the switch hook is detached
};

using SecondsByHook = std::array<double, PMU_HOOKS>;

// What one CPU did in an interval.
struct CpuLoad {
  double switches = 0;          // whether the hook saw them or not
  SecondsByHook spent{};        // in the programs, including the kernel's calls and interrupts
  double exporter_seconds = 0;  // this CPU's part of the exporter's CPU time
  double request_seconds = 0;   // how much of that goes to requested sweeps, on average
  double tracepoint_seconds = 0;
};

// Decides which CPUs count exactly and which hooks are attached. It does no I/O: the caller
// measures the loads and applies the decisions.
class CountingStates {
 public:
  // The budget is a fraction of one CPU. `call_seconds` is what each hook costs when it returns at
  // once.
  CountingStates(double budget, size_t cpus, const SecondsByHook& call_seconds);

  // Allows a hook that has just been attached to be detached in a storm. `end_is_seen` says whether
  // the loads still show how busy the hook would be while it is detached.
  void allow_detaching(Time now, pmu_hook hook, bool end_is_seen);

  // Takes an interval that ends now, with a load for each CPU.
  void observe(Time now, double seconds, const std::vector<CpuLoad>& loads);

  CpuState state(size_t cpu) const;
  bool is_detached(pmu_hook hook) const;

  // The fraction of a CPU that sampling may take.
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
