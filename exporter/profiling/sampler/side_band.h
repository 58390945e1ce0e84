#pragma once

#include <bpf/libbpf.h>

#include <map>
#include <memory>
#include <vector>

#include "base/cpu_list.h"
#include "base/fd.h"
#include "profiling/stack/samples.h"

namespace pmuscope {

// Reads perf's side-band records: the forks, execs and executable mappings of every process, and
// the times at which the kernel throttles an event. This header exposes libbpf, so only this module
// includes it.
class SideBand {
 public:
  // `table` is a perf event array to keep the events in. Throws Error.
  SideBand(const bpf_map* table, CpuList cpus);
  SideBand(const SideBand&) = delete;

  // Makes an event of that CPU report its throttling here. Its clock must be CLOCK_MONOTONIC.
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
