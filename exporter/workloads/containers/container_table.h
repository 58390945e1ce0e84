#pragma once

#include <atomic>
#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <string>

#include "workloads/containers/container.h"

namespace pmuscope {

// An engine's running containers, and the most recently stopped ones, whose series may still be
// exported. Thread-safe.
class ContainerTable {
 public:
  // At this limit, the container that stopped first is forgotten. A running container never is.
  static constexpr size_t kMaxContainers = 4096;

  // A new container counts as stopped until set_running() is called.
  void put(const Container& container);
  void set_running(const std::string& id, bool running);
  void stop_all_but(const std::set<std::string>& ids);

  std::optional<Container> find(const std::string& id) const;
  uint64_t version() const { return version_; }

 private:
  struct Entry {
    Container container;
    uint64_t stop_number = 0;  // its key in stopped_, or 0 while it runs
  };

  void set_running(Entry& entry, bool running);

  mutable std::mutex mutex_;
  std::map<std::string, Entry> entries_;     // by id
  std::map<uint64_t, std::string> stopped_;  // ids, in the order in which they stopped
  uint64_t stops_ = 0;
  std::atomic<uint64_t> version_{0};
};

}  // namespace pmuscope
