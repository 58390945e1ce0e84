#pragma once

#include <cstddef>
#include <cstdint>

// What counting offers to a listener: a BPF program of another object that wants to run when a
// counter overflows. Counting stays the only owner of its counters and of their periods.
namespace pmuscope {

// Descriptors of the maps in bpf/counting/share_overflow.bpf.h. They stay open while counting does.
struct SharedOverflowMaps {
  int programs = -1;  // the listener puts itself in slot PMU_LISTENER_SLOT + counter
  int state = -1;     // has the pmu_shared_overflow of each CPU
};

struct OverflowSharing {
  SharedOverflowMaps maps;
  // What an overflow costs on this host before a program runs: as a call, and as an interrupt.
  double call_seconds = 0;
  double interrupt_seconds = 0;
};

// One of the CPUs that are counted.
struct CpuAllowance {
  int cpu = 0;
  // Changes when the CPU's events must be opened again, as after hotplug. It is 0 while offline.
  uint64_t generation = 0;
  // The share of the CPU that counting may spend and has not spent of late. It may be negative.
  double unspent = 0;
};

// Asks that a counter overflow about so often. It applies while the CPU is exact. On a sampled CPU
// counting chooses the rate, and the listener gets a part of the overflows.
struct OverflowRequest {
  size_t cpu_index = 0;  // into the list of allowances
  size_t counter = 0;
  double per_second = 0;
};

// No requested period is shorter, so that a sudden storm of a software event costs little until it
// is noticed.
constexpr double kMinRequestedPeriod = 16;

}  // namespace pmuscope
