#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "events/names/machine.h"
#include "events/plan/plan.h"

// The vendors' events as perf lists them. The table is plain text in the program's file, so it
// costs nothing until a name is looked up.
namespace pmuscope {

// The events of one kind of core.
struct PerfList {
  char letter;                 // identifies this list in the table
  std::string_view folder;     // in Linux's pmu-events
  std::string_view ids;        // as in CpuRow
  std::string_view steppings;  // a regular expression for one hex digit; empty for any
  std::string_view pmu;        // as in CpuRow
};

// The lists that fit a core, best first. There are two only if the list depends on the stepping and
// the stepping is unknown.
std::vector<const PerfList*> perf_lists_for(const Pmu& pmu);

// The PMUs of a hybrid CPU, the performance core's first. Empty for any other CPU.
std::vector<std::string> hybrid_pmus(const std::string& cpu_id);

std::optional<Encoding> perf_listed_event(std::string_view name, const Pmu& pmu);

// Whether some CPU's core has an event of that name.
bool is_perf_listed(std::string_view name);

// Whether some CPU has events whose names are this, a dot and a unit mask.
bool has_listed_masks(const std::string& event);

// Whether the name is that of an event outside the cores, such as a memory controller's.
bool is_uncore_event(std::string_view name);

// The sorted event names of one core, or of all cores if `pmu` is null.
std::vector<std::string> perf_listed_names(const Pmu* pmu);

}  // namespace pmuscope
