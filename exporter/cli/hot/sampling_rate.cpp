#include "cli/hot/sampling_rate.h"

#include <algorithm>

#include "base/text.h"
#include "events/plan/stem.h"

namespace pmuscope {

bool is_clock(const SampledEvent& event) { return event.stem == kCpuSecondsStem; }

Sampling default_sampling(const SampledEvent& event, std::optional<size_t> most_hertz) {
  // Faults and switches come in bursts that an adjusted period would miss, and it is cheap to
  // sample every one.
  if (event.encodings.at(0).type == PERF_TYPE_SOFTWARE && !is_clock(event)) return {.period = 1};
  return {.frequency_hz = std::min(kDefaultHertz, most_hertz.value_or(kDefaultHertz))};
}

double wandering_hertz(uint64_t usual, std::optional<size_t> most_hertz, std::minstd_rand& random) {
  constexpr double kNearest = 0.03;
  constexpr double kFurthest = 0.13;
  const auto limit = static_cast<double>(most_hertz.value_or(SIZE_MAX));
  const double middle = std::min(static_cast<double>(usual), limit / (1 + kFurthest));
  const double distance = std::uniform_real_distribution(kNearest, kFurthest)(random);
  return middle * (std::bernoulli_distribution()(random) ? 1 + distance : 1 - distance);
}

std::optional<size_t> most_sample_hertz() {
  return parse_integer<size_t>(
      read_kernel_file("/proc/sys/kernel/perf_event_max_sample_rate").value_or(""));
}

}  // namespace pmuscope
