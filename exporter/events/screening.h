#pragma once

#include "events/resolve.h"
#include "events/trial.h"

namespace pmuscope {

// Drops each form that the kernel refuses, never schedules or does not count. An event that is
// left with none gets the reason.
void screen_events(std::vector<ResolvedEvent>& events, const Machine& machine, Trials& trials);

}  // namespace pmuscope
