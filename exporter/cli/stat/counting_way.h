#pragma once

#include <memory>
#include <string>
#include <vector>

#include "base/host.h"
#include "cli/results/perf_rows.h"
#include "cli/stat/span_counter.h"
#include "cli/target/target_run.h"
#include "events/names/resolve.h"
#include "events/perf/perf_event.h"

namespace pmuscope {

// How one target is counted: by the hooks where they serve, and otherwise as perf does.
class CountingWay {
 public:
  // The target is settled. Throws UsageError for a bad list of events.
  CountingWay(Target target, Host host, std::string events);

  const Target& target() const { return target_; }

  // Each run of a command is a new target. Call this before its fork, or the child would hold the
  // last run's counters, and pay for closing them at its exec.
  void forget_command();

  // Has the counter ready for a run that has not begun. Throws Error.
  SpanCounter& prepare(const TargetRun& target_run);

  // The entries of the list at the given places, or all, under the names that perf would print.
  std::vector<ShownEvent> shown(const std::vector<size_t>& places = {}) const;

  // Gives duration_time its value, and user_time and system_time if the command's usage is known.
  void add_times(StatResult& result, const std::optional<rusage>& usage) const;

 private:
  std::vector<ResolvedEvent> events_for_perf() const;
  std::vector<EventTarget> places_for_perf(const TargetRun& target_run) const;

  Target target_;
  Host host_;
  std::string events_;
  Machine machine_;
  std::vector<ListedEntry> entries_;
  bool uses_hooks_ = false;
  bool user_mode_only_ = false;
  std::unique_ptr<SpanCounter> counter_;
};

}  // namespace pmuscope
