#pragma once

#include <atomic>
#include <cstdint>
#include <map>
#include <mutex>
#include <set>
#include <string>
#include <string_view>

#include "base/duration.h"
#include "workloads/kubernetes/pod.h"

namespace pmuscope {

// This node's pods and containers, including those that ended recently. Thread-safe.
class PodTable {
 public:
  // At either limit, the entry that ended first is forgotten before its retention is over.
  static constexpr size_t kMaxPods = 4096;
  static constexpr size_t kMaxContainersPerPod = 128;

  explicit PodTable(Duration retention) : retention_(retention) {}

  void update(const Pod& pod, Time now);
  void end(const Pod& pod, Time now);
  void end_all_but(const std::set<std::string>& api_uids, Time now);
  void forget_expired(Time now);

  CgroupNames names(std::string_view path) const;
  uint64_t version() const { return version_; }

 private:
  static constexpr Time kAlive = Time::max();

  struct ContainerEntry {
    PodContainer container;
    Time ended = kAlive;
  };

  struct PodEntry {
    std::string api_uid;
    CgroupNames names;
    std::map<std::string, ContainerEntry> containers;  // by id
    Time ended = kAlive;
  };

  PodEntry* entry_for(const Pod& pod);
  void update_containers(PodEntry& entry, const Pod& pod, Time now);

  // At the limit, evicts the entry that ended first. Returns whether one more entry fits.
  template <typename Entries>
  bool make_room(Entries& entries, size_t limit);

  const Duration retention_;
  mutable std::mutex mutex_;
  std::map<std::string, PodEntry> pods_;  // by the UID in their cgroups' paths
  bool was_full_ = false;
  std::atomic<uint64_t> version_{0};
};

}  // namespace pmuscope
