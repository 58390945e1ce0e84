#include "counting/ledger/wait_evidence.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

namespace pmuscope {
namespace {

constexpr double kEvidenceHalfLifeSeconds = 15;
constexpr double kLeastEvidenceNs = 1e6;

// One sighting stands for up to a seventh of a second, which may be all that a quiet service has
// waited in a minute. Blame needs more than such a chance.
constexpr double kLeastSightings = 2.5;

// Of one cgroup. The sightings of further neighbours are kept together.
constexpr size_t kMostEvidenceBins = 64;

}  // namespace

void WaitEvidence::add(const Sighting& sighting) {
  std::pair key{sighting.cause, sighting.by_cgroup};
  if (sighting.cause == WaitCause::kContention && bins_.size() >= kMostEvidenceBins &&
      !bins_.contains(key)) {
    // The smallest neighbour gives way, so that a flood of small ones cannot hide a large one.
    const auto size = [](const auto& entry) {
      const auto& [cause, by_cgroup] = entry.first;
      const bool is_named = cause == WaitCause::kContention && by_cgroup != kOther;
      return is_named ? entry.second.fresh_ns + entry.second.carried_ns : INFINITY;
    };
    const auto smallest = std::ranges::min_element(bins_, {}, size);
    if (size(*smallest) < sighting.ns) {
      Bin& rest = bins_[{WaitCause::kContention, std::string(kOther)}];
      rest.fresh_ns += smallest->second.fresh_ns;
      rest.carried_ns += smallest->second.carried_ns;
      bins_.erase(smallest);
    } else {
      key.second = kOther;
    }
  }
  bins_[key].fresh_ns += sighting.ns;
  fresh_count_ += sighting.count;
}

std::vector<Sighting> WaitEvidence::explain(double wait_ns, Duration since_last) {
  // Fade what was carried, and join it with what is new.
  const double kept = std::exp2(-to_seconds(since_last) / kEvidenceHalfLifeSeconds);
  carried_count_ = carried_count_ * kept + std::exchange(fresh_count_, 0);
  double seen_ns = 0;
  for (auto& [key, bin] : bins_) {
    bin.carried_ns = bin.carried_ns * kept + std::exchange(bin.fresh_ns, 0);
    seen_ns += bin.carried_ns;
  }

  // Each cause gives up the same share of its evidence.
  std::vector<Sighting> parts;
  if (carried_count_ >= kLeastSightings && seen_ns > 0) {
    const double share = std::min(1.0, wait_ns / seen_ns);
    for (auto& [key, bin] : bins_) {
      const double ns = std::floor(bin.carried_ns * share);
      bin.carried_ns -= ns;
      if (ns > 0) parts.push_back({key.first, key.second, ns});
    }
  }
  std::erase_if(bins_,
                [](const auto& entry) { return entry.second.carried_ns < kLeastEvidenceNs; });
  std::ranges::stable_sort(parts, std::greater(), &Sighting::ns);
  return parts;
}

}  // namespace pmuscope
