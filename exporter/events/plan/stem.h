#pragma once

#include <string>
#include <string_view>

// A stem is an event's name as it stands in metric names and saved results: "page_faults".
namespace pmuscope {

constexpr std::string_view kCpuSecondsStem = "cpu_seconds";
constexpr std::string_view kWaitStem = "runqueue_wait_seconds";

// Whether `promtool check metrics` takes a word for a unit or a metric's type.
bool fails_lint(std::string_view word);

// Lower case, with one '_' for each run of other characters between letters and digits. A word that
// fails the lint is joined to the next, or else to the one before: "idq.ms_uops" gives
// "idq_msuops".
std::string stem_of(std::string_view name);

// The stem for a stem or an event's name in any letter case: "iTLB-loads" gives "itlb_loads".
std::string stem_for(std::string_view name);

}  // namespace pmuscope
