#pragma once

#include <string>
#include <vector>

#include "base/error.h"
#include "events/names/resolve.h"

// Resolves one entry of an event list. Only events/names uses this header.
namespace pmuscope {

struct UnknownEvent : UsageError {
  explicit UnknownEvent(const std::string& unknown)
      : UsageError("unknown event '" + unknown.substr(0, 80) + "'"), name(unknown) {}
  std::string name;
};

// Throws a UsageError that suggests a similar name. Finding one searches thousands of names.
[[noreturn]] void suggest_another(const UnknownEvent& unknown, const Machine& machine);

// Applies the entry's modifiers (:u, :k, :H and so on) to the event, and sets the event's stem.
// Throws UsageError if a modifier has no meaning for the event.
void apply_modifiers(const EventSpec& spec, const Machine& machine, ResolvedEvent& event);

// For an entry that is neither a preset nor a tracepoint. Throws UnknownEvent or UsageError.
ResolvedEvent resolve_spec(const EventSpec& spec, const Machine& machine);

// Returns at least one event, which is absent if no tracepoint matches. Throws UsageError.
std::vector<ResolvedEvent> resolve_tracepoints(const EventSpec& spec, const Machine& machine);

}  // namespace pmuscope
