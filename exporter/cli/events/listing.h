#pragma once

#include <string>
#include <vector>

#include "base/file.h"

namespace pmuscope {

struct EventsOptions {
  std::string cpu;  // empty: this host
  bool json = false;
  std::vector<std::string> names;  // empty: all
  HostPaths paths;
};

// What `pmuscope events` prints. The events are tried on the host if possible. Throws UsageError.
std::string list_events(const EventsOptions& options);

}  // namespace pmuscope
