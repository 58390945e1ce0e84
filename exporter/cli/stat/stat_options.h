#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "cli/target/target.h"

namespace pmuscope {

constexpr const char* kStatEvents = "default,cpu-migrations";

// One -G flag. It names one cgroup for all the events since the previous -G, or one for each.
struct CgroupsOfEvents {
  std::string events_before;  // the whole list of events up to this flag
  std::vector<std::string> names;
};

struct StatOptions {
  Target target;
  std::vector<CgroupsOfEvents> cgroups;
  std::vector<std::string> each_cgroup;
  std::optional<std::string> events;
  size_t detail = 0;  // how often -d was given
  bool topdown = false;
  std::optional<double> ops;
  size_t repeats = 1;
  size_t warm_ups = 0;
  std::optional<Duration> delay = Duration::zero();  // as in MeasuredPart
  std::string control;
  bool marked = false;
  std::optional<Duration> interval;
  std::optional<Duration> timeout;  // from the end of the delay
  size_t intervals = 0;             // 0: no limit
  std::optional<std::string> separator;
  bool json = false;
  std::string output;
};

// A target, and which of the listed events are shown for it.
struct StatPart {
  Target target;
  std::vector<size_t> positions;  // in the list of events; empty for all
};

// Checks the flags against each other, and completes the list of events. Returns what is to be
// counted, with targets that are not resolved yet. Throws UsageError.
std::vector<StatPart> resolve_stat_options(StatOptions& options);

}  // namespace pmuscope
