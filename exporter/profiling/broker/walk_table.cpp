#include "profiling/broker/walk_table.h"

#include <sys/mman.h>

#include <atomic>
#include <cerrno>

#include "base/duration.h"
#include "base/error.h"
#include "base/file.h"
#include "base/text.h"

namespace pmuscope {
namespace {

constexpr size_t kWalkTableBytes = PMU_WALK_SLOTS * sizeof(pmu_walk_slot);

pmu_walk_slot* map_slots(const Fd& map) {
  void* start = ::mmap(nullptr, kWalkTableBytes, PROT_READ | PROT_WRITE, MAP_SHARED, map.get(), 0);
  if (start == MAP_FAILED) throw system_failure("map the sampler's table of walks", errno);
  return static_cast<pmu_walk_slot*>(start);
}

}  // namespace

WalkTable::WalkTable(const Fd& map)
    : slots_(map_slots(map), [](pmu_walk_slot* slots) { ::munmap(slots, kWalkTableBytes); }) {}

void WalkTable::set(uint64_t family, const pmu_walk& walk) {
  pmu_walk_slot* chosen = slots_.get() + family % PMU_WALK_SLOTS;
  for (uint64_t i = 1; i < PMU_WALK_PROBES && chosen->family != family; ++i) {
    pmu_walk_slot* slot = slots_.get() + (family + i) % PMU_WALK_SLOTS;
    if (slot->family == family || slot->written_ns < chosen->written_ns) chosen = slot;
  }
  std::atomic_ref<__u64> key(chosen->family);
  key = 0;
  chosen->written_ns = monotonic_ns();
  chosen->walk = walk;
  key = family;
}

uint64_t family_of(const std::string& proc_directory) {
  const auto field = [&](StatField which) {
    return parse_integer<uint64_t>(read_stat_field(proc_directory, which)).value_or(0);
  };
  return pmu_family(field(StatField::kStackStart), field(StatField::kCodeStart),
                    field(StatField::kCodeEnd));
}

}  // namespace pmuscope
