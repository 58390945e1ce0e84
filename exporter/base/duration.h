#pragma once

#include <chrono>
#include <cstdint>
#include <ctime>
#include <string_view>

namespace pmuscope {

using Clock = std::chrono::steady_clock;  // CLOCK_MONOTONIC, as bpf_ktime_get_ns()
using Time = Clock::time_point;
using Duration = std::chrono::nanoseconds;

// Reads Prometheus's form, "1h30m" or "500ms", also with fractions. Throws UsageError.
Duration parse_duration(std::string_view text);

inline uint64_t monotonic_ns() { return Duration(Clock::now().time_since_epoch()).count(); }

inline double to_seconds(Duration duration) {
  return std::chrono::duration<double>(duration).count();
}

inline Duration from_seconds(double seconds) {
  return std::chrono::duration_cast<Duration>(std::chrono::duration<double>(seconds));
}

// Reads one of the kernel's clocks, such as CLOCK_THREAD_CPUTIME_ID.
inline Duration clock_time(clockid_t clock) {
  timespec time{};
  ::clock_gettime(clock, &time);
  return std::chrono::seconds(time.tv_sec) + Duration(time.tv_nsec);
}

// The CPU time of all of this process's threads.
inline double own_cpu_seconds() { return to_seconds(clock_time(CLOCK_PROCESS_CPUTIME_ID)); }

// Seconds since 1970, by the wall clock as it is set now.
inline double unix_seconds_at(Time time) {
  return to_seconds(std::chrono::system_clock::now().time_since_epoch() + (time - Clock::now()));
}

}  // namespace pmuscope
