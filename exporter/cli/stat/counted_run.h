#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "cli/stat/control_channel.h"
#include "cli/stat/target_counter.h"

namespace pmuscope {

// The part of a run that is counted.
struct MeasuredPart {
  std::optional<Duration> delay = Duration::zero();  // if empty, counting waits for `enable`
  ControlChannel* control = nullptr;
  // With -I, `on_interval` gets the seconds since the start and each interval's counts.
  std::optional<Duration> interval;
  std::function<void(double, std::vector<StatResult>)> on_interval;
};

struct CountedRun {
  std::vector<StatResult> results;  // one for each counter; with -I, the last interval's
  std::optional<rusage> usage;      // of a command that was counted from its start to its end
};

// Prepares the counters, begins the run, and counts until it ends. `target_run` is a run of the
// first counter's target. Throws Error.
CountedRun count_run(const std::vector<TargetCounter*>& counters, TargetRun& target_run,
                     const MeasuredPart& part = {});

}  // namespace pmuscope
