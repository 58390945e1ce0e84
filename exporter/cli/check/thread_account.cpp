#include "cli/check/thread_account.h"

#include <sys/resource.h>

#include <ctime>

#include "base/duration.h"
#include "base/file.h"
#include "base/text.h"

namespace pmuscope {
namespace {

// Some kernels have the file only with CONFIG_SCHED_DEBUG.
std::optional<int64_t> own_migrations() {
  const std::string text = read_kernel_file("/proc/thread-self/sched").value_or("");
  for (const std::string_view line : split(text, '\n')) {
    if (line.starts_with("se.nr_migrations "))
      return parse_integer<int64_t>(split(line, ' ').back());
  }
  return std::nullopt;
}

// The second of the file's three numbers.
std::optional<int64_t> own_wait_ns() {
  const std::string text = read_kernel_file("/proc/thread-self/schedstat").value_or("");
  const std::vector<std::string_view> fields = split(text, ' ');
  return fields.size() < 2 ? std::nullopt : parse_integer<int64_t>(fields[1]);
}

}  // namespace

ThreadAccount ThreadAccount::of_caller() {
  const std::optional<int64_t> wait_ns = own_wait_ns();
  const std::optional<int64_t> migrations = own_migrations();
  rusage usage{};
  ::getrusage(RUSAGE_THREAD, &usage);
  ThreadAccount account;
  account.values_ = {clock_time(CLOCK_THREAD_CPUTIME_ID).count(),
                     usage.ru_nvcsw + usage.ru_nivcsw,
                     usage.ru_minflt,
                     usage.ru_majflt,
                     migrations,
                     wait_ns,
                     usage.ru_nivcsw,
                     std::nullopt};
  return account;
}

// getrusage() scales the system time. The raw value is the process's profiling clock (user and
// system time) minus its virtual clock (user time). libc has no names for these clocks' ids.
void ThreadAccount::read_system_time_of(pid_t sleeper) {
  const clockid_t user_and_system = ~sleeper * 8;
  const clockid_t user = user_and_system + 1;
  values_[static_cast<size_t>(ThreadCount::kSystemTime)] =
      clock_time(user_and_system).count() - clock_time(user).count();
}

std::optional<double> ThreadAccount::since(const ThreadAccount& earlier,
                                           const std::vector<ThreadCount>& counts) const {
  int64_t sum = 0;
  for (const ThreadCount count : counts) {
    const auto place = static_cast<size_t>(count);
    if (!values_.at(place) || !earlier.values_.at(place)) return std::nullopt;
    sum += *values_[place] - *earlier.values_[place];
  }
  return static_cast<double>(sum);
}

}  // namespace pmuscope
