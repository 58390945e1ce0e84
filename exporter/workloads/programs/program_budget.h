#pragma once

#include <algorithm>
#include <cstdint>
#include <unordered_map>

#include "base/duration.h"

namespace pmuscope {

// Rations the CPU time that goes into naming command lines, so that a cgroup with very many, or
// with some that a rule is slow on, loses only its own names. It has no clock.
class NamingBudget {
 public:
  // Shares of one CPU, as their inverses.
  static constexpr int kCgroupParts = 50;
  static constexpr int kNodeParts = 10;
  // What may be spent at once.
  static constexpr Duration kCgroupBurst = std::chrono::milliseconds(100);
  static constexpr Duration kNodeBurst = std::chrono::seconds(1);

  bool allows(uint64_t cgroup_id, Time now) const {
    const auto own = cgroups_.find(cgroup_id);
    return node_ < now + kNodeBurst * kNodeParts &&
           (own == cgroups_.end() || own->second < now + kCgroupBurst * kCgroupParts);
  }

  void charge(uint64_t cgroup_id, Time now, Duration cost) {
    Time& own = cgroups_[cgroup_id];
    own = std::max(own, now) + cost * kCgroupParts;
    node_ = std::max(node_, now) + cost * kNodeParts;
  }

  void forget_paid(Time now) {
    std::erase_if(cgroups_, [now](const auto& entry) { return entry.second <= now; });
  }

 private:
  // When what each has spent will have been earned.
  std::unordered_map<uint64_t, Time> cgroups_;
  Time node_{};
};

}  // namespace pmuscope
