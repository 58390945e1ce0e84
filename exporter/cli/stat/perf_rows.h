#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/results/result.h"

// Writes the two formats of `perf stat` that scripts read: -x and -I.
namespace pmuscope {

struct ShownEvent {
  std::string label;  // as it was typed
  std::string stem;
};

struct RowContext {
  std::optional<double> seconds;      // at the end of an interval
  std::optional<std::string> cgroup;  // if cgroups were named
};

// perf's fields: [TIME] COUNT UNIT EVENT [CGROUP] [SPREAD] NANOSECONDS PERCENT FIGURE ITS_UNIT
std::string format_fields(const StatResult& result, const std::vector<ShownEvent>& events,
                          const RowContext& context, const std::string& separator);

constexpr const char* kIntervalHeading = "#           time             counts unit events\n";

std::string format_interval(const StatResult& result, const std::vector<ShownEvent>& events,
                            const RowContext& context);

}  // namespace pmuscope
