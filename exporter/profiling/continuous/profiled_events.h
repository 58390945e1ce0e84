#pragma once

#include <optional>
#include <string>
#include <vector>

#include "events/plan/plan.h"

namespace pmuscope {

// A counted event that `serve --profile` also samples.
struct ProfiledEvent {
  size_t event = 0;              // into Plan::events
  std::vector<size_t> counters;  // counting's counters, at whose overflows the event is sampled
  // For an event without counters: the config of the software event that the profile opens.
  std::optional<uint64_t> software_config;
  bool is_clock = false;
  bool is_hardware = false;

  bool interrupts() const { return is_clock || is_hardware; }  // any other overflow is only a call
  bool is_own_fault() const { return software_config && !is_clock; }
};

// Finds a list of names or stems among the events that the plan counts. An empty list means CPU
// time, page faults and TLB walks. An event that this host lacks is left out. Throws UsageError.
std::vector<ProfiledEvent> choose_profiled_events(const std::string& list, const Plan& plan);

}  // namespace pmuscope
