#pragma once

#include <bpf/libbpf.h>

#include <map>
#include <memory>
#include <vector>

#include "base/cpu_list.h"
#include "base/fd.h"
#include "profiling/stack/samples.h"

namespace pmuscope {

// What perf reports beside samples: every process's forks, execs and executable mappings,
// and the pauses of throttled events. For this module alone, as it exposes libbpf.
class SideBand {
 public:
  // `table` is a perf event array to keep the events in. Throws Error.
  SideBand(const bpf_map* table, CpuList cpus);
  SideBand(const SideBand&) = delete;

  // Has an event of that CPU report its pauses here. Its clock must be CLOCK_MONOTONIC.
  void watch_throttling(const Fd& event, int cpu) const;

  int descriptor() const { return perf_buffer__epoll_fd(buffer_.get()); }

  // The changes up to now, in order of time.
  std::vector<MemoryChange> take_changes();

  const SampleLosses& losses() const { return losses_; }

 private:
  static bpf_perf_event_ret on_record(void* self, int cpu, perf_event_header* header);

  CpuList cpus_;
  std::unique_ptr<perf_buffer, void (*)(perf_buffer*)> buffer_{nullptr, perf_buffer__free};
  std::vector<MemoryChange> changes_;
  std::map<uint64_t, uint64_t> throttled_since_ns_;  // by the event's id
  SampleLosses losses_;
};

}  // namespace pmuscope
