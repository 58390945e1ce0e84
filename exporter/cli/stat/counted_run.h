#pragma once

#include <deque>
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
  std::function<void(double, const std::vector<StatResult>&)> on_interval;
};

// Prepares the counters, begins the run, and counts until it ends. `target_run` is a run of the
// first counter's target. Returns a result for each counter; with -I, the last interval's. Throws
// Error.
std::vector<StatResult> count_run(std::deque<TargetCounter>& counters, TargetRun& target_run,
                                  const MeasuredPart& part = {});

}  // namespace pmuscope
