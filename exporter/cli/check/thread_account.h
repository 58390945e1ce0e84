#pragma once

#include <sys/types.h>

#include <array>
#include <optional>
#include <vector>

#include "events/plan/plan.h"

namespace pmuscope {

// What the kernel has counted for a thread since it began, as the thread itself is told it.
class ThreadAccount {
 public:
  // All but the system time.
  static ThreadAccount of_caller();

  // For a process of one thread. It cannot read this itself, since a tick may yet find it in the
  // kernel on its way to sleep, and one tick can be more than the difference that is allowed.
  void read_system_time_of(pid_t sleeper);

  // The sum of the counts' growth. Nothing if the kernel does not show one of them.
  std::optional<double> since(const ThreadAccount& earlier,
                              const std::vector<ThreadCount>& counts) const;

 private:
  std::array<std::optional<int64_t>, 8> values_;  // in the order of ThreadCount
};

}  // namespace pmuscope
