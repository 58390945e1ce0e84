#include "profiling/broker/walk_table.h"

#include <gtest/gtest.h>
#include <sys/mman.h>
#include <unistd.h>

#include <map>
#include <vector>

namespace pmuscope {
namespace {

TEST(WalkTable, ReplacesAFamilysOwnWalkOrElseTheOldestOfItsSlots) {
  std::vector<pmu_walk_slot> slots(PMU_WALK_SLOTS);
  const auto bytes = static_cast<off_t>(slots.size() * sizeof(pmu_walk_slot));
  const Fd file(::memfd_create("walks", MFD_CLOEXEC));
  ASSERT_EQ(::ftruncate(file.get(), bytes), 0);
  WalkTable table(file);
  // All of these families begin their search at the last slot.
  const auto set = [&](uint64_t number, uint64_t address) {
    table.set(number * PMU_WALK_SLOTS + PMU_WALK_SLOTS - 1, {.address = address});
  };
  for (uint64_t number = 1; number <= 4; ++number) set(number, 10 * number);
  set(1, 11);
  set(5, 50);

  ASSERT_EQ(::pread(file.get(), slots.data(), bytes, 0), bytes);
  std::map<uint64_t, uint64_t> found;
  for (const pmu_walk_slot& slot : slots) {
    if (slot.family != 0) found[slot.family / PMU_WALK_SLOTS] = slot.walk.address;
  }
  EXPECT_EQ(found, (std::map<uint64_t, uint64_t>{{1, 11}, {3, 30}, {4, 40}, {5, 50}}));
}

}  // namespace
}  // namespace pmuscope
