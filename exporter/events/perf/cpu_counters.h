#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "base/duration.h"
#include "base/fd.h"
#include "base/file.h"
#include "events/plan/plan.h"

namespace pmuscope {

// A period so long that the event never overflows.
constexpr uint64_t kEndlessPeriod = uint64_t{1} << 56;

// The period of a counter that is not being sampled.
uint64_t resting_period(const Encoding& encoding);

// A plan's counters, counting all that runs on one CPU.
struct CpuCounters {
  std::vector<Fd> fds;       // as Plan::counters; empty for one that is not open here
  uint64_t no_overflow = 0;  // bit i: counter i is open, but not as a sampling event
};

struct CounterChoice {
  bool sampling = false;  // open what can overflow with its resting period
  bool hardware = true;   // otherwise leave the PMU to others
  uint64_t closed = 0;    // bit i: leave counter i closed
};

// Opens and starts the plan's counters. Returns nothing if the CPU is offline. Throws Error.
std::optional<CpuCounters> open_cpu_counters(const Plan& plan, const HostPaths& paths, int cpu,
                                             CounterChoice choice);

// A timer on one CPU, with kEndlessPeriod; its periods are nanoseconds. Empty if the CPU is
// offline.
Fd open_tick(const HostPaths& paths, int cpu);

// A software event on one CPU, with its resting period. Empty if the CPU is offline.
Fd open_software_sampler(uint64_t config, const HostPaths& paths, int cpu);

// These do nothing to an event that is not open, or whose CPU has been offline.
void set_period(const Fd& event, uint64_t period);
void set_enabled(const Fd& event, bool enabled);

}  // namespace pmuscope
