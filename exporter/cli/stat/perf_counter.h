#pragma once

#include <map>
#include <vector>

#include "cli/stat/span_counter.h"
#include "events/perf/perf_event.h"
#include "events/planning/perf_groups.h"

namespace pmuscope {

// Counts as perf does, with counters on each thread or CPU and no BPF. So it needs no more
// privilege than perf, sees idle CPUs too, and makes only the target pay for a tracepoint.
class PerfCounter : public SpanCounter {
 public:
  // The places are threads, whose children inherit the counters, or CPUs. Throws Error.
  PerfCounter(std::vector<ResolvedEvent> events, const std::vector<EventTarget>& places,
              bool from_exec, const Machine& machine, HostPaths paths);

  Time mark(bool wanted) override;
  StatResult take() override;

 private:
  struct Opened {
    Fd fd;
    PerfReading last;
    PerfReading sum;
  };

  // What one counter gives to an event.
  struct Tap {
    size_t place = 0;
    size_t form = 0;
    size_t counter = 0;      // into counters_
    bool has_times = false;  // one for each form has
  };

  OpenedEvent open_one(const Encoding& encoding, const EventTarget& target) const;
  void open_group_at(const PerfGroup& group, size_t place, EventTarget target);
  EventCount count_of(size_t index) const;

  std::vector<ResolvedEvent> events_;
  bool from_exec_;
  bool on_cpus_;
  std::string cpu_model_;
  std::vector<Pmu> cores_;
  HostPaths paths_;
  std::vector<Opened> counters_;
  std::vector<std::vector<Tap>> taps_;  // by event
  std::map<std::pair<size_t, size_t>, int>
      errors_;  // by event and form, if it was refused somewhere
};

// Whether this process may open counters for that target, with the kernel's work included.
bool may_count_kernel(const EventTarget& target, const HostPaths& paths);

}  // namespace pmuscope
