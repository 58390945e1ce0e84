#pragma once

#include <map>
#include <vector>

#include "base/duration.h"
#include "cli/results/result.h"
#include "events/perf/perf_event.h"
#include "events/planning/perf_groups.h"

namespace pmuscope {

// Counts as perf does, with counters on each thread or CPU and no BPF. It needs no more privilege
// than perf, and only the target pays for a tracepoint.
class PerfCounter {
 public:
  // Each scope is a thread, whose children inherit the counters, or a CPU.
  // With `from_exec`, counting begins at the thread's next exec. Throws Error.
  PerfCounter(std::vector<ResolvedEvent> events, const std::vector<EventTarget>& scopes,
              bool from_exec, Machine machine, HostPaths paths);

  // These two work as in TargetCounter. The result has the events in their given order.
  Time read(bool was_enabled);
  StatResult take();

 private:
  struct OpenCounter {
    Fd fd;
    PerfReading last;
    PerfReading sum;
  };

  // One counter that adds to an event. An event may sum several, and events may share a counter.
  struct Term {
    size_t scope = 0;
    size_t form = 0;
    size_t counter = 0;      // into counters_
    bool has_times = false;  // only a form's first counter gives the form's running time
  };

  OpenedEvent open_one(const Encoding& encoding, const EventTarget& target) const;
  void open_group_at(const PerfGroup& group, size_t scope_index, EventTarget target);
  EventCount count_of(size_t index) const;

  std::vector<ResolvedEvent> events_;
  bool from_exec_;
  bool on_cpus_;
  Machine machine_;
  HostPaths paths_;
  std::vector<OpenCounter> counters_;
  std::vector<std::vector<Term>> terms_;  // by event
  // By event and form: the errno, if the kernel refused that form in any scope.
  std::map<std::pair<size_t, size_t>, int> errors_;
};

// Whether this process may open counters in that scope, with the kernel's work included.
bool may_count_kernel(const EventTarget& target, const HostPaths& paths);

}  // namespace pmuscope
