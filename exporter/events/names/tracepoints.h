#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "events/names/machine.h"

namespace pmuscope {

struct Tracepoint {
  std::string name;  // "sched:sched_switch", in the kernel's letter case
  uint64_t id = 0;
};

struct FoundTracepoints {
  std::vector<Tracepoint> found;  // by name
  std::string advice;             // if there are none
};

// `system` and `name` may have shell wildcards. Letter case is ignored.
FoundTracepoints find_tracepoints(const std::string& system, const std::string& name,
                                  const Machine& machine);

}  // namespace pmuscope
