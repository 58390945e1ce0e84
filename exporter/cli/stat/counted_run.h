#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "cli/results/result.h"
#include "cli/stat/control_channel.h"
#include "cli/stat/span_counter.h"
#include "cli/target/target_run.h"

namespace pmuscope {

// The part of a run that counts.
struct MeasuredPart {
  std::optional<Duration> delay = Duration::zero();  // nothing: it begins only when it is told to
  ControlChannel* control = nullptr;
  // If there is an interval, each one's counts go here as it ends, with the seconds since the
  // start.
  std::optional<Duration> interval;
  std::function<void(double, std::vector<StatResult>)> on_interval;
};

struct CountedRun {
  std::vector<StatResult> results;  // by counter; of the last interval, if there are any
  std::optional<rusage> usage;      // of a command that was counted from its start to its end
};

// Begins the run, and counts until it ends.
CountedRun count_run(const Target& target, const std::vector<SpanCounter*>& counters,
                     TargetRun& target_run, const MeasuredPart& part = {});

}  // namespace pmuscope
