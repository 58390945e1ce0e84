#pragma once

#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/duration.h"
#include "profiling/store/chunk.h"

namespace pmuscope {

// Which stacks are wanted. Whatever is not set matches all.
struct StackSelection {
  uint32_t event = 0;  // into the profiled events
  int64_t from = 0;    // Unix seconds, without `to` itself
  int64_t to = 0;
  std::optional<std::string> cgroup;  // with its descendants
  std::optional<std::string> workload;
  std::optional<std::string> pod_namespace;
  std::optional<std::string> revision;
};

struct SelectedStacks {
  LabelledStacks stacks;  // a tag is an index into the owners
  std::vector<StackOwner> owners;
  // The time from each owner's first sample of any event to its last, summed over the owners.
  double owner_seconds = 0;
};

// Keeps stacks for a time, and within a size. No I/O and no clock.
class StackStore {
 public:
  // A selection with more different stacks than this is thinned out, and its weights stay true.
  static constexpr size_t kMostSelected = 20'000;

  // Profiling began at `unix_seconds`.
  StackStore(Duration retention, size_t most_bytes, double unix_seconds);

  void add(const StackOwner& owner, const LabelledStacks& batch, Time now);

  // Drops the oldest, until the rest is young and small enough. Call it about each second.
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
  LabelPool pool_;
  std::deque<Kept> chunks_;            // oldest first
  std::map<std::string, Kept*> open_;  // by cgroup
  size_t chunk_bytes_ = 0;
};

}  // namespace pmuscope
