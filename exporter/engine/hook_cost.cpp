#include "engine/hook_cost.h"

#include <sched.h>
#include <sys/eventfd.h>

#include <algorithm>
#include <thread>
#include <utility>

namespace pmuscope {
namespace {

// The median of some round trips between two threads that inherit the caller's one CPU, halved.
double switch_seconds() {
  constexpr size_t kRoundTrips = 300;
  constexpr Duration kLongest = std::chrono::milliseconds(15);
  const Fd ping(::eventfd(0, EFD_CLOEXEC));
  const Fd pong(::eventfd(0, EFD_CLOEXEC));
  constexpr eventfd_t kGoOn = 1;
  constexpr eventfd_t kStop = 2;
  const std::jthread echo([&] {
    eventfd_t word = 0;
    while (TEMP_FAILURE_RETRY(::eventfd_read(ping.get(), &word)) == 0 && word == kGoOn) {
      ::eventfd_write(pong.get(), word);
    }
  });
  std::vector<Duration> trips;
  const Time start = Clock::now();
  for (Time last = start; trips.size() < kRoundTrips && last - start < kLongest;) {
    eventfd_t word = 0;
    ::eventfd_write(ping.get(), kGoOn);
    TEMP_FAILURE_RETRY(::eventfd_read(pong.get(), &word));
    const Time now = Clock::now();
    trips.push_back(now - std::exchange(last, now));
  }
  ::eventfd_write(ping.get(), kStop);
  std::sort(trips.begin(), trips.end());
  return to_seconds(trips[trips.size() / 2]) / 2;
}

double pinned_switch_seconds() {
  double seconds = 0;
  std::jthread([&seconds] {
    cpu_set_t here;
    CPU_ZERO(&here);
    CPU_SET(::sched_getcpu(), &here);
    ::sched_setaffinity(0, sizeof(here), &here);
    seconds = switch_seconds();
  }).join();
  return seconds;
}

}  // namespace

double measure_call_seconds(Probe& probe) {
  double bare = pinned_switch_seconds();
  probe.attach_hook();
  const double hooked = std::min(pinned_switch_seconds(), pinned_switch_seconds());
  probe.detach_hook();
  bare = std::min(bare, pinned_switch_seconds());
  // So short a measurement is noisy; the bounds keep a bad one from mattering much.
  return std::clamp(hooked - bare, 0.05 * bare, 0.25 * bare);
}

std::vector<double> HookCost::advance(const std::vector<pmu_cpu_stats>& stats) {
  // Enough timed charges that one long one does not count for much.
  constexpr double kRemembered = 256;
  last_.resize(stats.size());
  const double fade = std::min(1.0, kRemembered / std::max(1.0, recent_timed_charges_));
  recent_timed_seconds_ *= fade;
  recent_timed_charges_ *= fade;
  for (size_t cpu = 0; cpu < stats.size(); ++cpu) {
    recent_timed_seconds_ += static_cast<double>(stats[cpu].timed_ns - last_[cpu].timed_ns) * 1e-9;
    recent_timed_charges_ +=
        static_cast<double>(stats[cpu].timed_charges - last_[cpu].timed_charges);
  }
  const double charge_seconds = recent_timed_seconds_ / std::max(1.0, recent_timed_charges_);

  std::vector<double> costs(stats.size());
  for (size_t cpu = 0; cpu < stats.size(); ++cpu) {
    costs[cpu] = static_cast<double>(stats[cpu].calls - last_[cpu].calls) * call_seconds_ +
                 static_cast<double>(stats[cpu].charges - last_[cpu].charges) * charge_seconds;
    total_seconds_ +=
        costs[cpu] +
        static_cast<double>(stats[cpu].paused_calls - last_[cpu].paused_calls) * call_seconds_;
  }
  last_ = stats;
  return costs;
}

}  // namespace pmuscope
