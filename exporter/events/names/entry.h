#pragma once

#include <string>
#include <vector>

#include "base/error.h"
#include "events/names/resolve.h"

// One entry of a list to its events. For this module alone.
namespace pmuscope {

struct UnknownEvent : UsageError {
  explicit UnknownEvent(const std::string& unknown)
      : UsageError("unknown event '" + unknown.substr(0, 80) + "'"), name(unknown) {}
  std::string name;
};

// Throws it again as a UsageError with advice, which takes a search of thousands of names.
[[noreturn]] void suggest_another(const UnknownEvent& unknown, const Machine& machine);

// For an entry that is neither a preset nor a tracepoint. Throws UnknownEvent or UsageError.
ResolvedEvent resolve_spec(const EventSpec& spec, const Machine& machine);

// At least one, which is absent if the kernel has none of them. Throws UsageError.
std::vector<ResolvedEvent> resolve_tracepoints(const EventSpec& spec, const Machine& machine);

}  // namespace pmuscope
