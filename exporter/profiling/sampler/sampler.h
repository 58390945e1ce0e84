#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "base/fd.h"
#include "bpf/profiling/sample_abi.h"
#include "counting/kernel/shared_overflows.h"
#include "counting/kernel/task_filter.h"
#include "profiling/stack/samples.h"

struct bpf_link;
struct bpf_map;
struct sample_bpf;

namespace pmuscope {

// Where the overflows of one sampled event come from.
struct OverflowSource {
  std::vector<size_t> counters;  // counting's own; with none, the event is given to attach()
  bool is_clock = false;
};

struct SamplerOptions {
  // `hot` keeps every sample. The continuous profile keeps a random part of each cgroup's samples.
  bool continuous = false;
  TaskFilter target{};
  pmu_hierarchy hierarchy = PMU_V2;
  std::vector<OverflowSource> events;  // at most PMU_MAX_PROFILED
  SharedOverflowMaps counting;         // needed if an event has counters
  // Unless it is 0, one in this many of the TLB shootdowns that the target sends is sampled.
  uint32_t shootdown_period = 0;
};

// The programs of bpf/profiling/sample.bpf.c in the kernel. Nothing is pinned, so they go when this
// object does, except that counting's program array keeps the listener for as long as counting
// runs. The methods throw Error.
class Sampler {
 public:
  // Loads the programs. Those for counting's counters start to take samples at once.
  explicit Sampler(const SamplerOptions& options);

  // Takes samples at the overflows of a perf event. Returns false, with errno, if it cannot.
  bool attach(size_t event, const Fd& perf_event) const;
  void sample_shootdowns(bool enabled);

  pmu_sampler_settings& settings();  // a change takes effect at once
  // Makes each of a cgroup's samples count as `cost` towards the limits in the settings.
  void set_sample_cost(uint64_t cgroup_id, uint32_t cost);

  int samples_fd() const;  // for a SampleRing
  int notices_fd() const;  // for a RingReader, as is the next
  int bursts_fd() const;
  int walks_fd() const;  // for a WalkTable
  const bpf_map* side_band_events() const;

  // The samples of `hot` that have no copy are counted in one half of the tables. A half may be
  // emptied once every program that chose it has ended.
  unsigned active_half() const;
  void flip_halves();
  void empty_half(unsigned half, const std::function<void(const Sample&)>& take);

  std::vector<pmu_sampler_stats> stats() const;  // by CPU; only the continuous profile keeps them
  uint64_t lost_samples() const;
  uint64_t lost_stacks() const;
  uint64_t unfollowed() const;  // as in Report

 private:
  std::unique_ptr<sample_bpf, void (*)(sample_bpf*)> skeleton_;
  // These are not of the type Link, whose header would expose libbpf.
  std::vector<std::shared_ptr<bpf_link>> links_;
  std::shared_ptr<bpf_link> shootdowns_;
};

}  // namespace pmuscope
