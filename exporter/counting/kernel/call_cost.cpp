#include "counting/kernel/call_cost.h"

#include <sched.h>
#include <sys/eventfd.h>
#include <sys/prctl.h>

#include <algorithm>
#include <thread>
#include <utility>

#include "base/duration.h"
#include "counting/kernel/hooks.h"
#include "events/perf/affinity.h"

namespace pmuscope {
namespace {

// Returns the time of one context switch: half the median round trip between two threads, which
// inherit the caller's one CPU.
double switch_seconds() {
  constexpr size_t kRoundTrips = 300;
  constexpr Duration kLongest = std::chrono::milliseconds(10);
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

// Returns the time of one rename. The caller is not a main thread, so the rename hook takes its
// shortest path.
double rename_seconds() {
  constexpr int kRenames = 200;
  const Time start = Clock::now();
  for (int i = 0; i < kRenames; ++i) ::prctl(PR_SET_NAME, "pmuscope");
  return to_seconds(Clock::now() - start) / kRenames;
}

// Returns the best of three measurements, made in a thread that stays on one CPU.
double best_seconds(double (*measure)()) {
  double seconds = 0;
  std::jthread([&] {
    const CpuPin pin(::sched_getcpu());
    seconds = std::min({measure(), measure(), measure()});
  }).join();
  return seconds;
}

// Attaches a hook and returns the time that it adds. So short a measurement is noisy, so the result
// is clamped between two fractions of the operation's time without the hook.
double added_seconds(BpfPrograms& bpf, pmu_hook hook, double (*measure)(), double lowest,
                     double highest) {
  const double bare = best_seconds(measure);
  bpf.set_attached(hook, true);
  return std::clamp(best_seconds(measure) - bare, lowest * bare, highest * bare);
}

}  // namespace

CallCosts attach_and_measure(BpfPrograms& bpf) {
  CallCosts costs{.other_seconds = added_seconds(bpf, PMU_HOOK_RENAME, rename_seconds, 0.1, 2)};
  if (bpf.has_hook(PMU_HOOK_SWITCH)) {
    costs.switch_seconds = added_seconds(bpf, PMU_HOOK_SWITCH, switch_seconds, 0.05, 0.15);
  }
  for (const Hook& hook : kOptionalHooks) bpf.set_attached(hook.id, bpf.has_hook(hook.id));
  return costs;
}

}  // namespace pmuscope
