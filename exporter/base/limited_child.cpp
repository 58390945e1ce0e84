#include "base/limited_child.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <ctime>

#include "base/error.h"
#include "base/fd.h"

namespace pmuscope {
namespace {

// The child's limits, which its signal handler checks. RLIMIT_AS would not do for memory: it counts
// all that is mapped already, and a sanitizer reports reaching it as a fault.
long max_resident_kib = 0;
std::atomic<int64_t> job_deadline_ns = INT64_MAX;

long peak_resident_kib() {
  rusage usage{};
  ::getrusage(RUSAGE_SELF, &usage);
  return usage.ru_maxrss;
}

int64_t child_cpu_ns() {
  timespec time{};
  ::clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return time.tv_sec * std::nano::den + time.tv_nsec;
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
    if (peak_resident_kib() > max_resident_kib || child_cpu_ns() > job_deadline_ns) ::_exit(1);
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
    job_deadline_ns = child_cpu_ns() + limits.cpu_time.count();
    std::string bytes = job(i);
    const size_t size = bytes.size();
    bytes.insert(0, reinterpret_cast<const char*>(&size), sizeof(size));
    for (std::string_view rest = bytes; !rest.empty();) {
      const ssize_t written = TEMP_FAILURE_RETRY(::write(output.get(), rest.data(), rest.size()));
      if (written < 0) ::_exit(1);
      rest.remove_prefix(written);
    }
  }
  ::_exit(0);
}

// Returns false if the child ended before it had sent that many bytes.
bool read_from_child(const Fd& input, void* into, size_t size) {
  for (size_t done = 0; done < size;) {
    const ssize_t got =
        TEMP_FAILURE_RETRY(::read(input.get(), static_cast<char*>(into) + done, size - done));
    if (got <= 0) return false;
    done += got;
  }
  return true;
}

}  // namespace

std::vector<std::string> run_in_limited_child(const ChildLimits& limits, size_t jobs,
                                              const std::function<std::string(size_t)>& job) {
  std::array<int, 2> ends{};
  if (::pipe2(ends.data(), O_CLOEXEC) != 0) {
    throw system_failure("make a pipe", errno, "raise `ulimit -n`");
  }
  const Fd from_child(ends[0]);
  Fd to_parent(ends[1]);
  const pid_t child = ::fork();
  if (child < 0) throw system_failure("start a process", errno, "raise the limit on processes");
  if (child == 0) run_jobs(limits, jobs, job, to_parent);
  to_parent = {};

  std::vector<std::string> results;
  for (size_t size = 0;
       results.size() < jobs && read_from_child(from_child, &size, sizeof(size));) {
    std::string result(size, '\0');
    if (!read_from_child(from_child, result.data(), size)) break;
    results.push_back(std::move(result));
  }
  TEMP_FAILURE_RETRY(::waitpid(child, nullptr, 0));
  return results;
}

}  // namespace pmuscope
