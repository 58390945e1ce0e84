#pragma once

#include <memory>
#include <string>

#include "cli/results/result.h"
#include "counting/engine/engine.h"

namespace pmuscope {

// Counts one target with the exporter's engine, and with no overhead budget. Its events have perf's
// meanings, and it also has the events that perf lacks.
class BpfCounter {
 public:
  // Throws Error.
  BpfCounter(Host host, const std::string& events, const TaskFilter& filter);

  void follow_command(pid_t child) { engine_.follow_command(child); }

  // These two work as in TargetCounter.
  Time read(bool was_enabled);
  StatResult take();

 private:
  Engine engine_;
  bool follows_cgroup_;
  std::shared_ptr<const Report> last_reading_;
  Totals sum_;  // of the growth while counting was enabled, since the last take()
  bool has_warned_ = false;
};

}  // namespace pmuscope
