#include <gtest/gtest.h>

#include "engine/columns.h"
#include "engine/hook_cost.h"
#include "engine/idle_time.h"
#include "support/temp_dir.h"
#include "workload/liveness.h"
#include "workload/memory.h"

namespace pmuscope::test {
namespace {

TEST(Columns, AGroupsTimesFollowItsLeader) {
  const Plan plan{.events = {{.source = Source::kCpuTime},
                             {.counters = {0}},
                             {.counters = {1, 2}, .group = 0},
                             {.counters = {3}, .group = 1}},
                  .counters = {{}, {.group = 0}, {.group = 0}, {.group = 1}},
                  .groups = {"0", "1"}};
  const auto [layout, leaders] = columns_of(plan);
  EXPECT_EQ(leaders, 0b1010);
  EXPECT_EQ(layout.columns, 12);
  EXPECT_EQ(layout.events[1].columns, (std::vector<size_t>{4}));
  EXPECT_EQ(layout.events[2].columns, (std::vector<size_t>{5, 8}));
  EXPECT_EQ(layout.groups[0].running_column, 7);
  EXPECT_EQ(layout.groups[1].enabled_column, 10);
}

TEST(HookCost, ChargesCostWhatTheTimedOnesDid) {
  HookCost cost(100e-9);
  const std::vector<double> costs = cost.advance(
      {{.calls = 1000}, {.calls = 1000, .charges = 500, .timed_charges = 10, .timed_ns = 20000}});
  EXPECT_DOUBLE_EQ(costs[0], 100e-6);
  EXPECT_DOUBLE_EQ(costs[1], 100e-6 + 500 * 2e-6);
  EXPECT_DOUBLE_EQ(cost.total_seconds(), 1200e-6);
}

TEST(IdleTime, IncludesIoWaitAndItsShareOfInterrupts) {
  const TempDir procfs;
  procfs.write(
      "stat",
      "cpu  9 9 9 9 9 9 9\ncpu0 10 20 20 400 50 30 70\ncpu13 0 0 0 7 0 0 0\nintr 1 2 3 4 5 6 7\n");
  const std::map<int, CpuTimes> times = read_cpu_times({.procfs = procfs.path()});
  EXPECT_EQ(times.size(), 2);
  EXPECT_DOUBLE_EQ(idle_ns_between({}, times.at(0)), 4.5e9 + 0.9e9);
  EXPECT_EQ(idle_ns_between({}, times.at(13)), 7e7);
  EXPECT_EQ(idle_ns_between(times.at(0), times.at(0)), 0);
}

TEST(Liveness, NeedsTheSameNameAndNoZombie) {
  const TempDir procfs;
  procfs.write("1/stat", "1 (a) Z (b) S 0");
  procfs.write("2/stat", "2 (dead) Z 0");
  procfs.write("3/stat", "3 (kworker/0:1-events) I 0");
  const HostPaths paths{.procfs = procfs.path()};
  EXPECT_TRUE(process_lives(paths, 1, "a) Z (b"));
  EXPECT_FALSE(process_lives(paths, 1, "a"));
  EXPECT_FALSE(process_lives(paths, 2, "dead"));
  EXPECT_TRUE(process_lives(paths, 3, "kworker/0:1"));
  EXPECT_TRUE(process_lives(paths, 3, "kworker"));
  EXPECT_FALSE(process_lives(paths, 4, "gone"));
}

TEST(MemoryReader, ReadsABoundedNumberACallAndReachesAll) {
  const TempDir tree;
  std::vector<std::string> paths;
  for (size_t i = 0; i < MemoryReader::kReadsPerCall + 5; ++i) {
    paths.push_back("/" + std::to_string(i));
    tree.write(std::to_string(i) + "/memory.stat", "inactive_anon 1\nanon 4096\nanon_thp 2048\n");
  }
  MemoryReader reader({.memory_mount = tree.path()});
  EXPECT_EQ(reader.read(paths, Time(Duration(1))).size(), MemoryReader::kReadsPerCall);
  const auto figures = reader.read(paths, Time(Duration(2)));
  EXPECT_EQ(figures.size(), paths.size());
  EXPECT_EQ(figures.at("/0").anon_bytes, 4096);
  EXPECT_EQ(figures.at("/0").anon_huge_bytes, 2048);
}

}  // namespace
}  // namespace pmuscope::test
