#pragma once

#include "cli/results/result.h"
#include "counting/ledger/snapshot.h"
#include "events/plan/plan.h"

namespace pmuscope {

// Turns the growth of the engine's totals into a result. An event with no count gets the reason.
StatResult result_of(const Plan& plan, const Totals& totals);

}  // namespace pmuscope
