#pragma once

#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "base/duration.h"
#include "profiling/store/chunk.h"

namespace pmuscope {

// Which stacks are wanted. A filter that is not set matches every owner.
struct StackSelection {
  uint32_t event = 0;  // an index into the profiled events
  int64_t from = 0;    // in Unix seconds; `to` is excluded
  int64_t to = 0;
  std::optional<std::string> cgroup;  // also matches the cgroup's descendants
  std::optional<std::string> workload;
  std::optional<std::string> pod_namespace;
  std::optional<std::string> revision;
};

struct SelectedStacks {
  Profile profile;  // by function, with one label set for each owner
  // The time from each owner's first sample of any event to its last, summed over the owners.
  double owner_seconds = 0;
};

// Keeps stacks in memory, within limits on their age and size. It does no I/O and reads no clock.
class StackStore {
 public:
  // Bounds the memory of an answer. A selection with more different stacks than this is downsampled
  // in a way that keeps the total weight.
  static constexpr size_t kMostSelected = 20'000;

  // Profiling began at `unix_seconds`.
  StackStore(Duration retention, size_t most_bytes, double unix_seconds);

  // Takes a profile by function.
  void add(const StackOwner& owner, const Profile& batch, Time now);

  // Drops the oldest chunks until both limits hold. Call it about once a second.
  void expire(Time now);

  SelectedStacks select(const StackSelection& selection) const;

  size_t bytes() const { return chunk_bytes_ + pool_.bytes(); }
  // The Unix time from which all stacks are kept.
  double complete_since() const { return complete_since_; }

 private:
  struct Kept {
    std::unique_ptr<Chunk> chunk;
    Time began;
    bool is_open = true;
  };

  void seal(Kept& kept);
  void drop_oldest();

  Duration retention_;
  Duration chunk_time_;
  size_t most_bytes_;
  double complete_since_;
  FunctionPool pool_;
  std::deque<Kept> chunks_;            // oldest first
  std::map<std::string, Kept*> open_;  // by cgroup
  size_t chunk_bytes_ = 0;
};

}  // namespace pmuscope
