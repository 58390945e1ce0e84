#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "events/plan/builtin_events.h"

namespace pmuscope {

// An event that the kernel or pmuscope defines, with the same name on every CPU.
struct GenericEvent {
  std::string name;
  std::vector<std::string> aliases;
  uint32_t type = 0;
  uint64_t config = 0;
  std::string ratio;  // events with the same value form a ratio, and stay in one group
  const BuiltinEvent* builtin = nullptr;
};

struct Preset {
  std::string_view name;
  std::string_view events;
};

const std::vector<GenericEvent>& generic_events();
const std::vector<Preset>& presets();

// Only `stat` has these two events. They come from the clock and from the command's rusage.
constexpr std::string_view kDurationEvent = "duration_time";
constexpr std::string_view kUserTimeEvent = "user_time";

// Whether some CPU's driver lists the name in sysfs.
bool is_sysfs_event_name(std::string_view name);

// Both functions take a name in lower case, and return null if it is unknown.
const GenericEvent* find_generic_event(std::string_view name);
const Preset* find_preset(std::string_view name);

}  // namespace pmuscope
