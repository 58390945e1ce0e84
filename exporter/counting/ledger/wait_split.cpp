#include "counting/ledger/wait_split.h"

#include <algorithm>
#include <utility>

namespace pmuscope {
namespace {

// The time constant of the moving average that ranks the neighbours.
constexpr double kRecentSeconds = 30;

// In a shorter window, one sample would look like a high rate.
constexpr double kMinWindowSeconds = 2;

}  // namespace

WaitSplit::Part& WaitSplit::unnamed_part(WaitCause cause, const SplitWindow& window) {
  const auto found = std::ranges::find_if(
      parts_, [&](const Part& part) { return part.wait.cause == cause && !part.wait.by_names; });
  if (found != parts_.end()) return *found;
  const std::string by_cgroup(cause == WaitCause::kContention ? kOther : "");
  return parts_.emplace_back(Part{{.cause = cause, .by_cgroup = by_cgroup, .since = window.began}});
}

// Returns whether a neighbour that causes wait at this rate can have a series, and retires the
// smallest neighbour if that is necessary.
bool WaitSplit::make_room_for(double rate) {
  size_t named = 0;
  size_t retired = 0;
  Part* least = nullptr;
  for (Part& part : parts_) {
    if (!part.wait.by_names) continue;
    ++(part.retired ? retired : named);
    if (!part.retired && (least == nullptr || part.recent_rate < least->recent_rate)) least = &part;
  }
  if (named < kNamedNeighbours) return true;
  if (retired >= kNamedNeighbours || rate <= 2 * least->recent_rate) return false;
  least->retired = true;
  return true;
}

WaitSplit::Part& WaitSplit::neighbour_part(const SampledWait& sampled, const SplitWindow& window) {
  const std::shared_ptr<const CgroupNames> names = window.names_of(sampled.by_cgroup);
  if (!names) return unnamed_part(WaitCause::kContention, window);
  const auto known = std::ranges::find_if(parts_, [&](const Part& part) {
    const WaitPart& wait = part.wait;
    return wait.by_names && wait.by_cgroup == sampled.by_cgroup &&
           wait.by_names->workload == names->workload &&
           wait.by_names->pod_namespace == names->pod_namespace;
  });
  if (known != parts_.end() && !known->retired) return *known;

  const double rate = sampled.ns / std::max(to_seconds(window.length), kMinWindowSeconds);
  if (!make_room_for(rate)) return unnamed_part(WaitCause::kContention, window);
  Part& part = known != parts_.end()
                   ? *known
                   : parts_.emplace_back(
                         Part{{WaitCause::kContention, sampled.by_cgroup, names, 0, window.began}});
  part.retired = false;
  part.recent_rate = rate;
  return part;
}

void WaitSplit::grow(Part& part, double ns, const SplitWindow& window) {
  part.wait.ns += ns;
  part.recent_rate += ns / (kRecentSeconds + to_seconds(window.length));
  part.grew_at = window.now;
  part.grew_in = window.serial;
}

void WaitSplit::split(double total_wait_ns, double throttled_ns, WaitSamples& samples,
                      const SplitWindow& window) {
  // Decay the moving averages.
  const double kept = kRecentSeconds / (kRecentSeconds + to_seconds(window.length));
  for (Part& part : parts_) part.recent_rate *= kept;

  // The sampled causes come first. Throttled threads are not on a run queue and cannot be sampled,
  // so the quota gets as much of the rest as throttling can explain.
  double left_ns = total_wait_ns - std::exchange(split_ns_, total_wait_ns);
  for (const SampledWait& sampled : samples.attribute(left_ns, window.length)) {
    const bool is_neighbour = sampled.cause == WaitCause::kContention;
    grow(is_neighbour ? neighbour_part(sampled, window) : unnamed_part(sampled.cause, window),
         sampled.ns, window);
    left_ns -= sampled.ns;
  }
  const double quota_ns = std::min(left_ns, throttled_ns);
  if (quota_ns > 0) grow(unnamed_part(WaitCause::kQuota, window), quota_ns, window);
  if (left_ns > quota_ns)
    grow(unnamed_part(WaitCause::kUnexplained, window), left_ns - quota_ns, window);

  // Remove the neighbours that have long been quiet. This step comes last, or a series could end
  // and start again within one snapshot, and so seem to fall.
  std::erase_if(parts_, [&](const Part& part) {
    return part.wait.by_names && part.grew_in <= window.delivered_serial &&
           window.now - part.grew_at > std::max(window.retention, window.length);
  });
}

std::vector<WaitPart> WaitSplit::wait_parts() const {
  std::vector<WaitPart> wait_parts;
  wait_parts.reserve(parts_.size());
  for (const Part& part : parts_) wait_parts.push_back(part.wait);
  return wait_parts;
}

}  // namespace pmuscope
