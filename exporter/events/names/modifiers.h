#pragma once

#include <string>

#include "events/names/resolve.h"
#include "events/names/syntax.h"

namespace pmuscope {

// Gives an event what its entry asks for after the colon, and then its stem. Throws UsageError if
// that has no meaning for the event.
void apply_modifiers(const EventSpec& spec, const Machine& machine, ResolvedEvent& event);

}  // namespace pmuscope
