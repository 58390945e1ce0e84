#pragma once

#include <string>

#include "events/machine.h"
#include "events/plan.h"
#include "events/trial.h"

namespace pmuscope {

// plan_events for any machine.
Plan plan_for_machine(const std::string& list, const Machine& machine, Trials& trials);

}  // namespace pmuscope
