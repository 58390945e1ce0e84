#pragma once

#include <sys/types.h>

#include <cstdint>
#include <string>

#include "base/fd.h"
#include "cli/check/thread_account.h"

namespace pmuscope {

// A child process on one CPU that does the same work whenever it is asked: arithmetic, branches,
// cache and TLB misses, page faults and sleeps, for about a third of a second.
// It forks, so construct it before any thread is started.
class VerifyWorkload {
 public:
  explicit VerifyWorkload(int cpu);
  VerifyWorkload(const VerifyWorkload&) = delete;
  ~VerifyWorkload();

  // Returns the child's account when the work is done. Throws Error if the child has died.
  ThreadAccount run() const;

  pid_t pid() const { return pid_; }
  const std::string& comm() const { return comm_; }  // no other process has it

 private:
  std::string comm_;
  Fd socket_;
  pid_t pid_;
};

}  // namespace pmuscope
