#include "counting/ledger/wait_split.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace pmuscope {
namespace {

// A neighbour's recent rate follows its wait with this lag.
constexpr double kRecentSeconds = 30;

// In a shorter window, one sighting would look like a high rate.
constexpr double kLeastWindowSeconds = 2;

}  // namespace

WaitSplit::Part& WaitSplit::unnamed_part(WaitCause cause, const SplitWindow& window) {
  const auto found = std::ranges::find_if(
      parts_, [&](const Part& part) { return part.delay.cause == cause && !part.delay.by_names; });
  if (found != parts_.end()) return *found;
  const std::string by_cgroup(cause == WaitCause::kContention ? kOther : "");
  return parts_.emplace_back(Part{{.cause = cause, .by_cgroup = by_cgroup, .since = window.began}});
}

bool WaitSplit::make_room_for(double rate) {
  size_t named = 0;
  size_t retired = 0;
  Part* least = nullptr;
  for (Part& part : parts_) {
    if (!part.delay.by_names) continue;
    ++(part.retired ? retired : named);
    if (!part.retired && (least == nullptr || part.recent_rate < least->recent_rate)) least = &part;
  }
  if (named < kNamedNeighbours) return true;
  if (retired >= kNamedNeighbours || rate <= 2 * least->recent_rate) return false;
  least->retired = true;
  return true;
}

WaitSplit::Part& WaitSplit::neighbour_part(const Sighting& sighting, const SplitWindow& window) {
  const std::shared_ptr<const CgroupNames> names = window.names_of(sighting.by_cgroup);
  if (!names) return unnamed_part(WaitCause::kContention, window);
  const auto known = std::ranges::find_if(parts_, [&](const Part& part) {
    const Delay& delay = part.delay;
    return delay.by_names && delay.by_cgroup == sighting.by_cgroup &&
           delay.by_names->workload == names->workload &&
           delay.by_names->pod_namespace == names->pod_namespace;
  });
  if (known != parts_.end() && !known->retired) return *known;

  const double rate = sighting.ns / std::max(to_seconds(window.length), kLeastWindowSeconds);
  if (!make_room_for(rate)) return unnamed_part(WaitCause::kContention, window);
  Part& part = known != parts_.end()
                   ? *known
                   : parts_.emplace_back(Part{
                         {WaitCause::kContention, sighting.by_cgroup, names, 0, window.began}});
  part.retired = false;
  part.recent_rate = rate;
  return part;
}

void WaitSplit::book(Part& part, double ns, const SplitWindow& window) {
  part.delay.ns += ns;
  part.recent_rate += ns / (kRecentSeconds + to_seconds(window.length));
  part.grew_at = window.now;
  part.grew_in = window.serial;
}

void WaitSplit::settle(double total_wait_ns, double throttled_ns, WaitEvidence& evidence,
                       const SplitWindow& window) {
  // Neighbours fade.
  const double kept = kRecentSeconds / (kRecentSeconds + to_seconds(window.length));
  for (Part& part : parts_) part.recent_rate *= kept;

  // What was seen comes first. The quota gets what it can of the rest, as nobody sees its waiters.
  double left_ns = total_wait_ns - std::exchange(booked_ns_, total_wait_ns);
  for (const Sighting& seen : evidence.explain(left_ns, window.length)) {
    const bool is_neighbour = seen.cause == WaitCause::kContention;
    book(is_neighbour ? neighbour_part(seen, window) : unnamed_part(seen.cause, window), seen.ns,
         window);
    left_ns -= seen.ns;
  }
  const double quota_ns = std::min(left_ns, throttled_ns);
  if (quota_ns > 0) book(unnamed_part(WaitCause::kQuota, window), quota_ns, window);
  if (left_ns > quota_ns)
    book(unnamed_part(WaitCause::kUnexplained, window), left_ns - quota_ns, window);

  // The series of one that has long been quiet ends. This comes last, or a series could end and
  // start again in one snapshot, and so seem to fall.
  std::erase_if(parts_, [&](const Part& part) {
    return part.delay.by_names && part.grew_in <= window.delivered_serial &&
           window.now - part.grew_at > std::max(window.retention, window.length);
  });
}

std::vector<Delay> WaitSplit::delays() const {
  std::vector<Delay> delays;
  delays.reserve(parts_.size());
  for (const Part& part : parts_) delays.push_back(part.delay);
  return delays;
}

}  // namespace pmuscope
