#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "profiling/runtimes/hotspot/vm_structs.h"
#include "profiling/runtimes/watched.h"

namespace pmuscope {

// The JVM's own counts of the events by which one piece of code comes to take another's place.
struct JvmCounts {
  uint64_t collections = 0;  // that have begun
  // A JVM without performance counters lacks these two.
  std::optional<uint64_t> compilations;
  std::optional<uint64_t> unloaded_classes;
};

// Compiled code, which only a compilation can replace, or a method, which goes with its class.
struct WatchedInJvm : Watched {
  bool is_compiled = false;
  std::optional<JvmCounts> after_reading;
  std::optional<JvmCounts> at_last_use;
};

// Decides whether what has been read of a JVM was there at a sample. Its code has no check word, so
// the sampler copies the JvmCounts instead. While those stand still, nothing needs a check.
class JvmTurnover {
 public:
  explicit JvmTurnover(const JvmLayout& layout);

  const pmu_walk& walk() const { return walk_; }

  bool needs_check(const WatchedInJvm& watched, const Sample& sample) const;
  // Checks in one read those that need it. The list may have nulls.
  void check(const std::vector<std::shared_ptr<WatchedInJvm>>& all,
             const RuntimeSample& sample) const;

  // Call it after check(). For what has only just been read, a yes holds only if confirm() agrees.
  bool was_there(const std::shared_ptr<WatchedInJvm>& watched, const Sample& sample);
  bool confirm(const RuntimeSample& sample);

 private:
  bool was_read_in_time(const WatchedInJvm& watched, const Sample& sample) const;

  JvmLayout layout_;
  pmu_walk walk_;
  std::vector<std::shared_ptr<WatchedInJvm>> unconfirmed_;
};

}  // namespace pmuscope
