#include "workloads/containers/container_table.h"

namespace pmuscope {

void ContainerTable::put(const Container& container) {
  const std::lock_guard lock(mutex_);
  if (const auto known = entries_.find(container.id); known != entries_.end()) {
    if (known->second.container == container) return;
    known->second.container = container;
  } else {
    if (entries_.size() >= kMaxContainers) {
      if (stopped_.empty()) return;
      entries_.erase(stopped_.begin()->second);
      stopped_.erase(stopped_.begin());
    }
    set_running(entries_.emplace(container.id, Entry{container}).first->second, false);
  }
  ++version_;
}

void ContainerTable::set_running(Entry& entry, bool running) {
  if (running) {
    stopped_.erase(entry.stop_number);
    entry.stop_number = 0;
  } else if (entry.stop_number == 0) {
    entry.stop_number = ++stops_;
    stopped_[entry.stop_number] = entry.container.id;
  }
}

void ContainerTable::set_running(const std::string& id, bool running) {
  const std::lock_guard lock(mutex_);
  if (const auto known = entries_.find(id); known != entries_.end()) {
    set_running(known->second, running);
  }
}

void ContainerTable::stop_all_but(const std::set<std::string>& ids) {
  const std::lock_guard lock(mutex_);
  for (auto& [id, entry] : entries_) {
    if (!ids.contains(id)) set_running(entry, false);
  }
}

std::optional<Container> ContainerTable::find(const std::string& id) const {
  const std::lock_guard lock(mutex_);
  const auto known = entries_.find(id);
  return known == entries_.end() ? std::nullopt : std::optional(known->second.container);
}

}  // namespace pmuscope
