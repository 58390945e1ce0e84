#pragma once

#include <sys/types.h>

#include <array>
#include <optional>
#include <vector>

#include "events/plan/plan.h"

namespace pmuscope {

// The kernel's own counts for a thread since it started, from getrusage(), its clock and /proc.
class ThreadAccount {
 public:
  // Reads every count except the system time.
  static ThreadAccount of_caller();

  // Reads the system time of a sleeping, single-threaded process. The process cannot read this
  // itself, because a timer tick may still charge it on its way to sleep, and one tick can exceed
  // the allowed difference.
  void read_system_time_of(pid_t sleeper);

  // The total increase of these counts. Nothing if the kernel does not expose one of them.
  std::optional<double> since(const ThreadAccount& earlier,
                              const std::vector<ThreadCount>& counts) const;

 private:
  std::array<std::optional<int64_t>, 8> values_;  // in the order of ThreadCount
};

}  // namespace pmuscope
