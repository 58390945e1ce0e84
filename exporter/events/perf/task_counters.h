#pragma once

#include <sys/types.h>

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/fd.h"
#include "base/file.h"
#include "events/plan/plan.h"

namespace pmuscope {

// Counts one task as `perf stat --pid` does, with no BPF: the reference for `check --verify`.
class TaskCounters {
 public:
  // Opens one hardware group's events, or with no group the software events, for a task that
  // stays on one CPU. Throws Error.
  TaskCounters(const Plan& plan, std::optional<size_t> group, pid_t pid, int cpu,
               const HostPaths& paths);

  // By stem, scaled for multiplexing. An event that never got a counter is left out.
  std::map<std::string, double> read() const;

 private:
  std::vector<Fd> fds_;
  std::map<std::string, std::vector<size_t>> parts_;  // by stem, into fds_
};

}  // namespace pmuscope
