#pragma once

#include <string>

#include "events/names/resolve.h"
#include "events/names/syntax.h"

namespace pmuscope {

// Applies the entry's modifiers (:u, :k, :H and so on) to the event, and sets the event's stem.
// Throws UsageError if a modifier has no meaning for the event.
void apply_modifiers(const EventSpec& spec, const Machine& machine, ResolvedEvent& event);

}  // namespace pmuscope
