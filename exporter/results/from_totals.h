#pragma once

#include "model/plan.h"
#include "model/result.h"
#include "model/snapshot.h"

namespace pmuscope {

// The events of one run, from how much its totals grew, with the reason for each that has no count.
StatResult result_of(const Plan& plan, const Totals& totals);

}  // namespace pmuscope
