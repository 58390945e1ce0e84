#include "base/trial_run.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include <array>
#include <cerrno>
#include <fstream>

#include "base/error.h"
#include "base/fd.h"

namespace pmuscope {
namespace {

// This fails only if the limit is lower already.
void lower_limit(decltype(RLIMIT_AS) resource, rlim_t most) {
  const rlimit limit{most, most};
  ::setrlimit(resource, &limit);
}

[[noreturn]] void run_trial(size_t memory_bytes, std::chrono::seconds cpu_time,
                            const std::function<bool()>& work, const Fd& verdict) noexcept {
  size_t mapped_pages = 0;
  std::ifstream("/proc/self/statm") >> mapped_pages;
  lower_limit(RLIMIT_AS, mapped_pages * static_cast<size_t>(::getpagesize()) + memory_bytes);
  lower_limit(RLIMIT_CPU, static_cast<rlim_t>(cpu_time.count()));
  // Running out may be a crash, which is to leave no core and no message.
  ::prctl(PR_SET_DUMPABLE, 0, 0, 0, 0);
  if (verdict.get() != STDERR_FILENO) ::close(STDERR_FILENO);
  ::_exit(work() && ::write(verdict.get(), "y", 1) == 1 ? 0 : 1);
}

}  // namespace

bool succeeds_within(size_t memory_bytes, std::chrono::seconds cpu_time,
                     const std::function<bool()>& work) {
  // The verdict comes by pipe, because the exit status is lost if SIGCHLD is ignored.
  std::array<int, 2> ends{};
  if (::pipe2(ends.data(), O_CLOEXEC) != 0) {
    throw system_failure("make a pipe", errno, "raise `ulimit -n`");
  }
  const Fd from_child(ends[0]);
  Fd to_parent(ends[1]);
  const pid_t child = ::fork();
  if (child < 0) throw system_failure("start a process", errno, "raise the limit on processes");
  if (child == 0) run_trial(memory_bytes, cpu_time, work, to_parent);
  to_parent = {};
  char verdict = 0;
  const bool succeeded = TEMP_FAILURE_RETRY(::read(from_child.get(), &verdict, 1)) == 1;
  TEMP_FAILURE_RETRY(::waitpid(child, nullptr, 0));
  return succeeded;
}

}  // namespace pmuscope
