#include "workloads/cgroups/stat_reader.h"

#include <gtest/gtest.h>

#include <algorithm>

#include "support/host/temp_dir.h"

namespace pmuscope::test {
namespace {

std::optional<double> stat_named(const CgroupStatValues& values, std::string_view name) {
  return values.at(std::ranges::find(kCgroupStats, name, &CgroupStat::name) - kCgroupStats.begin());
}

TEST(CgroupStatReader, ReadsABoundedNumberACallAndReachesAll) {
  const TempDir tree;
  std::vector<std::string> paths;
  for (size_t i = 0; i < CgroupStatReader::kReadsPerCall + 5; ++i) {
    paths.push_back("/" + std::to_string(i));
    tree.write(std::to_string(i) + "/memory.stat", "inactive_anon 1\nanon 4096\nanon_thp 2048\n");
  }
  CgroupStatReader reader({.memory_mount = tree.path()});
  EXPECT_EQ(reader.read(paths, Time(Duration(1))).size(), CgroupStatReader::kReadsPerCall);
  const auto figures = reader.read(paths, Time(Duration(2)));
  EXPECT_EQ(figures.size(), paths.size());
  EXPECT_EQ(stat_named(figures.at("/0"), "memory_anon_bytes"), 4096);
  EXPECT_EQ(stat_named(figures.at("/0"), "memory_anon_huge_bytes"), 2048);
}

TEST(CgroupStatReader, TakesEachVersionsOwnKeyAndTheRootOnlyOnV1) {
  const TempDir tree;
  tree.write("memory.stat", "anon 1\nrss 2\n");
  EXPECT_TRUE(CgroupStatReader({.memory_mount = tree.path()}).read({"/"}, {}).empty());
  const CgroupStatValues v1 =
      CgroupStatReader({.memory_mount = tree.path(), .memory_is_v1 = true}).read({"/"}, {}).at("/");
  EXPECT_EQ(stat_named(v1, "memory_anon_bytes"), 2);
  EXPECT_EQ(stat_named(v1, "memory_anon_huge_bytes"), std::nullopt);
}

}  // namespace
}  // namespace pmuscope::test
