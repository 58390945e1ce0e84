#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "base/duration.h"

namespace pmuscope {

struct ChildLimits {
  size_t memory_bytes = 0;  // by which the child's resident memory may grow
  Duration cpu_time{};      // for each job
};

// Runs job(0) to job(jobs - 1) in a child process, and returns their results in order. If a job
// crashes or passes a limit, the results end before that job. This is for library calls on
// untrusted input, whose cost cannot be predicted and which cannot be interrupted.
//
// It forks, so call it only while the program has one thread. Throws Error if it cannot fork.
std::vector<std::string> run_in_limited_child(const ChildLimits& limits, size_t jobs,
                                              const std::function<std::string(size_t)>& job);

}  // namespace pmuscope
