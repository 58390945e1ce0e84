#include "workloads/kubernetes/pod_table.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/log.h"
#include "workloads/cgroups/cgroup_path.h"

namespace pmuscope {

template <typename Entries>
bool PodTable::make_room(Entries& entries, size_t limit) {
  if (entries.size() < limit) return true;
  const auto first_ended =
      std::ranges::min_element(entries, {}, [](const auto& entry) { return entry.second.ended; });
  if (first_ended->second.ended == kAlive) return false;
  entries.erase(first_ended);
  ++version_;
  return true;
}

PodTable::PodEntry* PodTable::entry_for(const Pod& pod) {
  const std::string& uid = pod.names.pod_uid;
  if (const auto found = pods_.find(uid); found != pods_.end()) {
    const CgroupNames& known = found->second.names;
    if (known.pod_namespace == pod.names.pod_namespace && known.pod == pod.names.pod) {
      return &found->second;
    }
    // Any pod can carry a static pod's UID annotation. That must not let it claim another pod's
    // cgroups.
    if (uid != pod.api_uid) return nullptr;
    pods_.erase(found);
  }
  if (uid.empty()) return nullptr;
  if (!make_room(pods_, kMaxPods)) {
    if (!std::exchange(was_full_, true)) {
      log::warn(
          fmt::format("this node has over {} unfinished pods; the rest go unnamed", kMaxPods));
    }
    return nullptr;
  }
  return &pods_[uid];
}

void PodTable::update(const Pod& pod, Time now) {
  const std::lock_guard lock(mutex_);
  PodEntry* entry = entry_for(pod);
  if (!entry) return;
  entry->api_uid = pod.api_uid;
  entry->ended = pod.is_finished ? std::min(entry->ended, now) : kAlive;
  CgroupNames names = pod.names;
  // Keep the first workload name. A pod is orphaned when its owner is deleted without it, and a new
  // name would restart the pod's series.
  if (!entry->names.workload.empty()) names.workload = entry->names.workload;
  if (names != entry->names) {
    entry->names = std::move(names);
    ++version_;
  }
  update_containers(*entry, pod, now);
}

void PodTable::update_containers(PodEntry& entry, const Pod& pod, Time now) {
  for (auto& [id, known] : entry.containers) {
    known.ended = pod.containers.contains(id) ? kAlive : std::min(known.ended, now);
  }
  for (const auto& [id, container] : pod.containers) {
    if (entry.containers.contains(id) || !make_room(entry.containers, kMaxContainersPerPod))
      continue;
    entry.containers[id].container = container;
    ++version_;
  }
}

void PodTable::end(const Pod& pod, Time now) {
  const std::lock_guard lock(mutex_);
  const auto found = pods_.find(pod.names.pod_uid);
  if (found != pods_.end() && found->second.api_uid == pod.api_uid) found->second.ended = now;
}

void PodTable::end_all_but(const std::set<std::string>& api_uids, Time now) {
  const std::lock_guard lock(mutex_);
  for (auto& [uid, entry] : pods_) {
    if (!api_uids.contains(entry.api_uid)) entry.ended = std::min(entry.ended, now);
  }
}

void PodTable::forget_expired(Time now) {
  const auto expired = [&](const auto& entry) { return entry.second.ended < now - retention_; };
  const std::lock_guard lock(mutex_);
  version_ += std::erase_if(pods_, expired);
  for (auto& [uid, entry] : pods_) version_ += std::erase_if(entry.containers, expired);
}

CgroupNames PodTable::names(std::string_view path) const {
  const std::vector<PodLevel> levels = pod_levels(path);
  const std::lock_guard lock(mutex_);
  for (const PodLevel& level : levels) {
    const auto pod = pods_.find(level.pod_uid);
    if (pod == pods_.end()) continue;
    CgroupNames names = pod->second.names;
    names.container_id = level.container_id;
    const auto& containers = pod->second.containers;
    if (const auto found = containers.find(level.container_id); found != containers.end()) {
      names.container = found->second.container.name;
      names.image = found->second.container.image;
    }
    return names;
  }
  return names_from_path(path);
}

}  // namespace pmuscope
