#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "model/source.h"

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

// Both take lower case, and return null for an unknown name.
const GenericEvent* find_generic_event(std::string_view name);
const Preset* find_preset(std::string_view name);

}  // namespace pmuscope
