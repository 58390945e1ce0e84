#pragma once

#include <string>

#include "cli/results/result.h"

namespace pmuscope {

// Formats the result in the layout of `perf stat`.
std::string format_stat_table(const StatResult& result);

// Whether the event is one of perf's times of a run, which are in nanoseconds.
bool is_nanoseconds(const EventCount& event);

}  // namespace pmuscope
