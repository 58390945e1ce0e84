#pragma once

#include <optional>
#include <string>
#include <vector>

#include "events/names/machine.h"
#include "events/plan/plan.h"

// The vendors' event names, from perf's lists and from libpfm4. libpfm4 is initialised at the first
// name that perf lacks. That calls setenv(), so it must happen before any thread starts.
namespace pmuscope {

std::optional<Encoding> libpfm_event(const std::string& name, const Pmu& pmu,
                                     const Machine& machine);

// Whether some CPU, of any vendor, has an event of that name.
bool is_vendor_event(const std::string& name);

// In lower case, as "itlb_misses.walk_completed".
std::vector<std::string> vendor_event_names(const Machine& machine);

}  // namespace pmuscope
