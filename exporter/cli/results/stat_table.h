#pragma once

#include <string>

#include "cli/results/result.h"

namespace pmuscope {

// The result in the layout of `perf stat`.
std::string format_stat_table(const StatResult& result);

// Whether an event's count is in seconds.
bool is_time(const EventCount& event);

// Whether it is one of perf's times of a run, which are in nanoseconds.
bool is_nanoseconds(const EventCount& event);

// A count for one operation, to three decimals unless it is too small for that.
std::string format_per_op(double value);

// "not supported" if the host lacks the event, else "not counted".
std::string describe_absence(const EventCount& event);

}  // namespace pmuscope
