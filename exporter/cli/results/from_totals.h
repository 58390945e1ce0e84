#pragma once

#include "cli/results/result.h"
#include "counting/ledger/snapshot.h"
#include "events/plan/plan.h"

namespace pmuscope {

// The events of one run, from how much its totals grew, with the reason for each that has no count.
StatResult result_of(const Plan& plan, const Totals& totals);

}  // namespace pmuscope
