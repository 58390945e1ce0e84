#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "events/plan/source.h"

namespace pmuscope {

// An event that the kernel or the hook defines, whatever the CPU.
struct GenericEvent {
  std::string name;
  std::vector<std::string> aliases;
  uint32_t type = 0;
  uint64_t config = 0;
  std::string ratio;  // events with the same text are the halves of a ratio
  const Source* source = nullptr;
};

struct Preset {
  std::string_view name;
  std::string_view events;
};

const std::vector<GenericEvent>& generic_events();
const std::vector<Preset>& presets();

// These two only `stat` knows, from the clock and from the command's use of resources.
constexpr std::string_view kDurationEvent = "duration_time";
constexpr std::string_view kUserTimeEvent = "user_time";

// Whether some CPU's driver lists the name in sysfs.
bool is_drivers_event(std::string_view name);

// Both take lower case, and return null for an unknown name.
const GenericEvent* find_generic_event(std::string_view name);
const Preset* find_preset(std::string_view name);

}  // namespace pmuscope
