#include "counting/ledger/wait_samples.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

namespace pmuscope {
namespace {

// Unused samples decay at this rate, and a cause is forgotten below kMinSampledNs.
constexpr double kSampleHalfLifeSeconds = 15;
constexpr double kMinSampledNs = 1e6;

// One sample represents up to a seventh of a second, which may be all that a quiet service waits in
// a minute. Requiring several samples keeps a chance hit from blaming a neighbour.
constexpr double kMinSamples = 2.5;

// Bounds the memory for one cgroup. Further neighbours are summed as "(other)".
constexpr size_t kMaxSampleBins = 64;

}  // namespace

void WaitSamples::add(const SampledWait& sampled) {
  std::pair key{sampled.cause, sampled.by_cgroup};
  if (sampled.cause == WaitCause::kContention && bins_.size() >= kMaxSampleBins &&
      !bins_.contains(key)) {
    // Evict the smallest neighbour, so that many small neighbours cannot hide a large one.
    const auto size = [](const auto& entry) {
      const auto& [cause, by_cgroup] = entry.first;
      const bool is_named = cause == WaitCause::kContention && by_cgroup != kOther;
      return is_named ? entry.second.fresh_ns + entry.second.carried_ns : INFINITY;
    };
    const auto smallest = std::ranges::min_element(bins_, {}, size);
    if (size(*smallest) < sampled.ns) {
      Bin& rest = bins_[{WaitCause::kContention, std::string(kOther)}];
      rest.fresh_ns += smallest->second.fresh_ns;
      rest.carried_ns += smallest->second.carried_ns;
      bins_.erase(smallest);
    } else {
      key.second = kOther;
    }
  }
  bins_[key].fresh_ns += sampled.ns;
  fresh_count_ += sampled.count;
}

std::vector<SampledWait> WaitSamples::attribute(double wait_ns, Duration since_last) {
  // Decay the older samples, and add the new ones.
  const double kept = std::exp2(-to_seconds(since_last) / kSampleHalfLifeSeconds);
  carried_count_ = carried_count_ * kept + std::exchange(fresh_count_, 0);
  double sampled_ns = 0;
  for (auto& [key, bin] : bins_) {
    bin.carried_ns = bin.carried_ns * kept + std::exchange(bin.fresh_ns, 0);
    sampled_ns += bin.carried_ns;
  }

  // Use up the same fraction of each cause's samples.
  std::vector<SampledWait> parts;
  if (carried_count_ >= kMinSamples && sampled_ns > 0) {
    const double share = std::min(1.0, wait_ns / sampled_ns);
    for (auto& [key, bin] : bins_) {
      const double ns = std::floor(bin.carried_ns * share);
      bin.carried_ns -= ns;
      if (ns > 0) parts.push_back({key.first, key.second, ns});
    }
  }
  std::erase_if(bins_, [](const auto& entry) { return entry.second.carried_ns < kMinSampledNs; });
  std::ranges::stable_sort(parts, std::greater(), &SampledWait::ns);
  return parts;
}

}  // namespace pmuscope
