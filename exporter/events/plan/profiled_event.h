#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

namespace pmuscope {

// A counted event that `serve --profile` samples too.
struct ProfiledEvent {
  size_t event = 0;              // into Plan::events
  std::vector<size_t> counters;  // it is sampled at their overflows
  // Without any: the config of the software event that is opened for it.
  std::optional<uint64_t> software_config;
  bool is_clock = false;
};

}  // namespace pmuscope
