#pragma once

#include <cstdint>
#include <unordered_map>

#include "base/token_bucket.h"
#include "counting/budget/shares.h"

namespace pmuscope {

// Limits the CPU time spent on turning command lines into program labels. A cgroup that has very
// many command lines, or some on which a rule is slow, loses only its own labels.
class NamingBudget {
 public:
  bool allows(uint64_t cgroup_id, Time now) {
    node_.refill(now);
    return !node_.is_overdrawn() && !bucket_of(cgroup_id, now).is_overdrawn();
  }

  void spend(uint64_t cgroup_id, Time now, Duration cost) {
    node_.spend(to_seconds(cost));
    bucket_of(cgroup_id, now).spend(to_seconds(cost));
  }

  // A full bucket is the same as a new one, so it need not be kept.
  void forget_full_buckets(Time now) {
    for (auto& [id, bucket] : cgroups_) bucket.refill(now);
    std::erase_if(cgroups_, [](const auto& entry) { return entry.second.is_full(); });
  }

 private:
  // The CPU time that may be spent at once, as when many scripts start together.
  static constexpr double kCgroupBurstSeconds = 0.1;
  static constexpr double kNodeBurstSeconds = 1;

  TokenBucket& bucket_of(uint64_t cgroup_id, Time now) {
    TokenBucket& bucket =
        cgroups_.try_emplace(cgroup_id, share::kNamingPerCgroup, kCgroupBurstSeconds).first->second;
    bucket.refill(now);
    return bucket;
  }

  TokenBucket node_{share::kNaming, kNodeBurstSeconds};
  std::unordered_map<uint64_t, TokenBucket> cgroups_;
};

}  // namespace pmuscope
