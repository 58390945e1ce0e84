#pragma once

#include <chrono>
#include <memory>
#include <vector>

#include "base/cpu_list.h"
#include "base/duration.h"
#include "base/fd.h"
#include "counting/kernel/task_filter.h"
#include "profiling/stack/samples.h"

namespace pmuscope {

struct SamplerOptions {
  TaskFilter target;
  pmu_hierarchy hierarchy = PMU_V2;
  CpuList cpus;  // on which forks, execs and mappings are watched
  // If it is not 0, the TLB shootdowns that the target sends are sampled: one in this many.
  uint32_t shootdown_period = 0;
};

// Tells a sink where the target is whenever one of the given perf events overflows.
class Sampler {
 public:
  // The sink must outlive this object. Throws Error.
  Sampler(const SamplerOptions& options, SampleSink& sink);
  ~Sampler();

  // Takes a disabled event whose clock is CLOCK_MONOTONIC. Throws Error.
  void add_event(Fd event, int cpu);

  // Throws Error.
  void start();

  // For events that were opened with a frequency: the CPU clock, or any other.
  void set_clock_period(Duration period);
  void set_frequency(uint64_t hertz);

  // One of these is readable when there is something to pass on.
  std::vector<int> descriptors() const;

  // Passes on what has come, and does not wait. Call it at least every kPollInterval.
  void poll();
  static constexpr std::chrono::milliseconds kPollInterval{100};

  // Passes on the rest.
  void stop();

  SampleLosses losses() const;
  uint64_t unfollowed() const;  // as in Report

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace pmuscope
