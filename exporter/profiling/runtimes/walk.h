#pragma once

#include <cstdint>
#include <initializer_list>
#include <vector>

#include "profiling/runtimes/name_cache.h"
#include "profiling/runtimes/runtime.h"

// Describing a walk to the sampler, and naming the frames that it has found. walk_abi.h explains
// the walks.
namespace pmuscope {

// A pmu_load that is put together in words: Load(PMU_FUNCTION, PMU_FRAME, 32).checked().
class Load {
 public:
  // Throws Unreadable for an offset that the sampler cannot use.
  Load(pmu_value to, pmu_value from, int64_t offset, uint8_t bytes = sizeof(uint64_t));

  Load checked() const { return with_role(PMU_CHECKED); }
  Load leads_to_check() const { return with_role(PMU_LEADS_TO_CHECK); }
  Load when(pmu_value value, uint16_t mask, uint16_t expected) const;

  const pmu_load& raw() const { return load_; }

 private:
  Load with_role(pmu_check_role role) const;

  pmu_load load_{};
};

// Completes a walk whose other fields are set.
pmu_walk with_loads(pmu_walk walk, const std::vector<Load>& start, const std::vector<Load>& frame);

// Runs the walk's check loads on memory as it is now.
uint64_t check_word_now(const pmu_walk& walk, const pmu_script_frame& frame, RemoteMemory& memory);

// The functions of a runtime that has a walk.
class WalkedFunctions {
 public:
  // Returns the frame's function from the cache, or else from `read`, which may throw Unreadable.
  // Returns null unless what was read is what the frame was running. `key` must depend on the
  // frame's check word.
  template <typename Read>
  SharedFunction find(uint64_t key, const pmu_walk& walk, const pmu_script_frame& frame,
                      RemoteMemory& memory, const Read& read) {
    if (SharedFunction known = cache_.find(key)) return known;
    try {
      auto function = std::make_shared<const ScriptFunction>(read());
      require_sense(check_word_now(walk, frame, memory) == frame.check);
      // A check word with holes could match another function later.
      if (frame.missed == 0) cache_.keep(key, function, function->bytes());
      return function;
    } catch (const Unreadable&) {
      return nullptr;
    }
  }

 private:
  NameCache<const ScriptFunction> cache_;
};

inline uint64_t key_by_address(const pmu_script_frame& frame) {
  return pmu_hash(frame.check, frame.values[PMU_FUNCTION]);
}

}  // namespace pmuscope
