#pragma once

#include <optional>

#include "events/names/machine.h"
#include "events/names/syntax.h"
#include "events/plan/plan.h"

namespace pmuscope {

// Puts a term's value (1 if it has none) where the PMU's format says. Returns false if the PMU
// has no such field. Throws UsageError if the value does not fit.
bool apply_term(const Term& term, const Pmu& pmu, Encoding& encoding);

// An event of the PMU's events/ directory.
std::optional<Encoding> sysfs_event(const std::string& name, const Pmu& pmu);

}  // namespace pmuscope
