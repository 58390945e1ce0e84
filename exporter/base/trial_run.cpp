#include "base/trial_run.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>

#include "base/error.h"
#include "base/fd.h"

namespace pmuscope {
namespace {

// In the child. RLIMIT_AS would have to allow for all that is mapped already, and a sanitizer
// reports reaching it as a fault.
long most_resident_kib = 0;

long peak_resident_kib() {
  rusage usage{};
  ::getrusage(RUSAGE_SELF, &usage);
  return usage.ru_maxrss;
}

[[noreturn]] void run_trial(size_t memory_bytes, std::chrono::seconds cpu_time,
                            const std::function<std::string()>& work, const Fd& output) noexcept {
  ::prctl(PR_SET_DUMPABLE, 0, 0, 0, 0);  // a crash is a verdict, and needs no core
  const auto seconds = static_cast<rlim_t>(cpu_time.count());
  const rlimit cpu_limit{seconds, seconds};
  ::setrlimit(RLIMIT_CPU, &cpu_limit);

  // Memory is looked at after each millisecond of CPU time, or at the kernel's next tick.
  most_resident_kib = peak_resident_kib() + static_cast<long>(memory_bytes >> 10);
  std::signal(SIGPROF, [](int) {
    if (peak_resident_kib() > most_resident_kib) ::_exit(1);
  });
  sigset_t none;
  sigemptyset(&none);
  ::sigprocmask(SIG_SETMASK, &none, nullptr);
  const itimerval timer{.it_interval = {.tv_usec = 1000}, .it_value = {.tv_usec = 1000}};
  ::setitimer(ITIMER_PROF, &timer, nullptr);

  const std::string result = work();
  const itimerval stopped{};
  ::setitimer(ITIMER_PROF, &stopped, nullptr);
  const size_t size = result.size();
  ::_exit(::write(output.get(), &size, sizeof(size)) < 0 ||
          ::write(output.get(), result.data(), size) < 0);
}

}  // namespace

std::optional<std::string> result_within(size_t memory_bytes, std::chrono::seconds cpu_time,
                                         const std::function<std::string()>& work) {
  // The size tells that the result is whole, because the exit status is lost if SIGCHLD is ignored.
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
  size_t size = 0;
  const bool began = TEMP_FAILURE_RETRY(::read(from_child.get(), &size, sizeof(size))) > 0;
  std::string result(size, '\0');
  for (ssize_t got = 1; size > 0 && got > 0; size -= std::max<ssize_t>(got, 0)) {
    got = TEMP_FAILURE_RETRY(::read(from_child.get(), &result[result.size() - size], size));
  }
  TEMP_FAILURE_RETRY(::waitpid(child, nullptr, 0));
  return began && size == 0 ? std::optional(std::move(result)) : std::nullopt;
}

}  // namespace pmuscope
