#include "counting/collectors/collector.h"

// Adds the collector that the function NAME_collector() returns. The macro also declares that
// function, so that a collector needs no header.
#define REGISTER(name)                                  \
  extern std::unique_ptr<Collector> name##_collector(); \
  all.push_back(name##_collector())

namespace pmuscope {

Collectors registered_collectors(std::unique_ptr<Collector> more_counts) {
  Collectors all;
  REGISTER(event_counts);
  REGISTER(coverage);
  REGISTER(runqueue_wait);
  all.push_back(std::move(more_counts));
  REGISTER(cgroup_stats);
  REGISTER(cgroup_info);
  REGISTER(event_info);
  REGISTER(node_info);
  REGISTER(huge_pages);
  REGISTER(health);
  return all;
}

}  // namespace pmuscope

#undef REGISTER
