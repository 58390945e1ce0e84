#include "base/limited_child.h"

#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>

#include <atomic>
#include <csignal>
#include <limits>

#include "base/socket.h"

namespace pmuscope {
namespace {

// The child's limits, which its signal handler checks. RLIMIT_AS would not do for memory: it counts
// all that is mapped already, and a sanitizer reports reaching it as a fault.
long max_resident_kib = 0;
std::atomic<double> job_deadline_seconds = std::numeric_limits<double>::infinity();

long peak_resident_kib() {
  rusage usage{};
  ::getrusage(RUSAGE_SELF, &usage);
  return usage.ru_maxrss;
}

void enforce_limits(const ChildLimits& limits, size_t jobs) {
  ::prctl(PR_SET_DUMPABLE, 0, 0, 0, 0);  // a crash is an expected outcome, and needs no core file
  // The kernel's own limit holds even if a job damages the handler's state.
  const auto seconds =
      static_cast<rlim_t>(to_seconds(limits.cpu_time) * static_cast<double>(jobs)) + 1;
  const rlimit cpu_limit{seconds, seconds};
  ::setrlimit(RLIMIT_CPU, &cpu_limit);

  // The handler runs after each millisecond of CPU time, or at the kernel's next tick.
  max_resident_kib = peak_resident_kib() + static_cast<long>(limits.memory_bytes >> 10);
  std::signal(SIGPROF, [](int) {
    if (peak_resident_kib() > max_resident_kib || own_cpu_seconds() > job_deadline_seconds)
      ::_exit(1);
  });
  sigset_t none;
  sigemptyset(&none);
  ::sigprocmask(SIG_SETMASK, &none, nullptr);
  const itimerval timer{.it_interval = {.tv_usec = 1000}, .it_value = {.tv_usec = 1000}};
  ::setitimer(ITIMER_PROF, &timer, nullptr);
}

// Each result is sent as its size and then its bytes. The parent relies on the size and not on the
// exit status, which is lost if SIGCHLD is ignored.
[[noreturn]] void run_jobs(const ChildLimits& limits, size_t jobs,
                           const std::function<std::string(size_t)>& job,
                           const Fd& output) noexcept {
  enforce_limits(limits, jobs);
  for (size_t i = 0; i < jobs; ++i) {
    job_deadline_seconds = own_cpu_seconds() + to_seconds(limits.cpu_time);
    const std::string result = job(i);
    const size_t size = result.size();
    if (!send_whole(output,
                    std::string(reinterpret_cast<const char*>(&size), sizeof(size)) + result))
      break;
  }
  ::_exit(0);
}

}  // namespace

std::vector<std::string> run_in_limited_child(const ChildLimits& limits, size_t jobs,
                                              const std::function<std::string(size_t)>& job) {
  const auto [child, from_child] =
      fork_with_socket([&](const Fd& to_parent) { run_jobs(limits, jobs, job, to_parent); });

  std::vector<std::string> results;
  for (size_t size = 0; results.size() < jobs && receive_whole(from_child, &size, sizeof(size));) {
    std::string result(size, '\0');
    if (!receive_whole(from_child, result.data(), size)) break;
    results.push_back(std::move(result));
  }
  TEMP_FAILURE_RETRY(::waitpid(child, nullptr, 0));
  return results;
}

}  // namespace pmuscope
