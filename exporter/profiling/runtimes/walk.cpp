#include "profiling/runtimes/walk.h"

#include <algorithm>
#include <array>
#include <stdexcept>

namespace pmuscope {

Load::Load(pmu_value to, pmu_value from, int64_t offset, uint8_t bytes)
    : load_{.offset = static_cast<int32_t>(offset),
            .to = static_cast<uint8_t>(to),
            .from = static_cast<uint8_t>(from),
            .bytes = bytes} {
  require_sense(load_.offset == offset && offset % bytes == 0);
}

Load Load::with_role(pmu_check_role role) const {
  Load changed = *this;
  changed.load_.check_role = role;
  return changed;
}

Load Load::when(pmu_value value, uint16_t mask, uint16_t expected) const {
  Load changed = *this;
  changed.load_.when = value;
  changed.load_.mask = mask;
  changed.load_.expected = expected;
  return changed;
}

pmu_walk with_loads(pmu_walk walk, const std::vector<Load>& start, const std::vector<Load>& frame) {
  if (start.size() > PMU_MAX_START_LOADS || frame.size() > PMU_MAX_FRAME_LOADS)
    throw std::length_error("a walk has too many loads");
  for (const Load& load : start) walk.start[walk.start_count++] = load.raw();
  for (const Load& load : frame) walk.frame[walk.frame_count++] = load.raw();
  return walk;
}

uint64_t check_word_now(const pmu_walk& walk, const pmu_script_frame& frame, RemoteMemory& memory) {
  std::array<__u64, PMU_VALUES> values{};
  std::ranges::copy(frame.values, values.begin());
  uint64_t hash = 0;
  for (size_t i = 0; i < walk.frame_count; ++i) {
    const pmu_load& load = walk.frame[i];
    if (load.check_role == PMU_UNCHECKED || !pmu_load_applies(&load, values.data())) continue;
    const uint64_t address = pmu_load_address(&load, values.data());
    const bool was_missed = (frame.missed >> i & 1) != 0;
    const uint64_t word = was_missed ? 0 : memory.word_if_readable(address & ~7ULL).value_or(0);
    values.at(load.to) = pmu_load_field(&load, word);
    if (load.check_role == PMU_CHECKED) hash = pmu_hash(hash, values.at(load.to));
  }
  return hash;
}

}  // namespace pmuscope
