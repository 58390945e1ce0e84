#include "events/perf/interrupt_cost.h"

#include <algorithm>
#include <utility>

#include "base/duration.h"
#include "events/perf/perf_event.h"

namespace pmuscope {
namespace {

// Spins on the clock while an event interrupts this thread. The longest pauses between two
// readings, one for each overflow, are the interrupts.
double median_interrupt_seconds(const Encoding& encoding, const HostPaths& paths) {
  constexpr uint64_t kPeriod = 500'000;  // cycles or nanoseconds
  constexpr Duration kSpin = std::chrono::milliseconds(8);
  constexpr Duration kMinPause = std::chrono::nanoseconds(200);
  perf_event_attr attributes = attributes_of(encoding);
  attributes.sample_period = kPeriod;
  const Fd event = open_event(attributes, {.pid = 0}, paths).fd;
  if (!event) return 0;

  std::vector<Duration> pauses;
  const Time start = Clock::now();
  for (Time last = start; last - start < kSpin;) {
    const Time now = Clock::now();
    if (const Duration pause = now - std::exchange(last, now); pause > kMinPause) {
      pauses.push_back(pause);
    }
  }
  const size_t overflows = std::min<size_t>(read_event(event).count / kPeriod, pauses.size());
  if (overflows == 0) return 0;
  std::ranges::sort(pauses, std::greater());
  return to_seconds(pauses[overflows / 2]);
}

}  // namespace

double measure_interrupt_seconds(const Plan& plan, const HostPaths& paths) {
  const double timer = median_interrupt_seconds(
      {.type = PERF_TYPE_SOFTWARE, .config = PERF_COUNT_SW_CPU_CLOCK}, paths);
  if (plan.groups.empty()) return timer;
  return std::max(timer,
                  median_interrupt_seconds(
                      {.type = PERF_TYPE_HARDWARE, .config = PERF_COUNT_HW_CPU_CYCLES}, paths));
}

}  // namespace pmuscope
