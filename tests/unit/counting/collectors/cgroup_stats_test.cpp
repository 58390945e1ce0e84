#include <gtest/gtest.h>

#include "counting/collectors/collector.h"
#include "recording_writer.h"
#include "support/host/temp_dir.h"

namespace pmuscope {

std::unique_ptr<Collector> cgroup_stats_collector();

namespace test {
namespace {

class CgroupStats : public testing::Test {
 protected:
  void add_cgroup(const std::string& path, const std::string& memory_stat) {
    tree.write("." + path + "/memory.stat", memory_stat);
    report->snapshot.cgroups.push_back({path, std::make_shared<CgroupNames>(CgroupNames{"w"})});
  }

  std::map<std::string, double> scrape() {
    report->time += std::chrono::seconds(1);
    Collection collection{node, report};
    collector->gather_into(collection);
    RecordingWriter out;
    collector->write(collection, out);
    return out.series;
  }

  TempDir tree;
  NodeFacts node{.hierarchy = {.memory_mount = tree.path()}};
  std::shared_ptr<Report> report = std::make_shared<Report>();
  std::unique_ptr<Collector> collector = cgroup_stats_collector();
};

TEST_F(CgroupStats, Reads128CgroupsAScrapeAndReachesAll) {
  for (int i = 0; i < 133; ++i)
    add_cgroup("/" + std::to_string(i), "inactive_anon 1\nanon 4096\nanon_thp 2048\n");
  EXPECT_EQ(scrape().size(), 2 * 128);
  const auto series = scrape();
  EXPECT_EQ(series.size(), 2 * 133);
  EXPECT_EQ(series.at("pmuscope_cgroup_memory_anon_bytes cgroup=/0 workload=w"), 4096);
  EXPECT_EQ(series.at("pmuscope_cgroup_memory_anon_huge_bytes cgroup=/0 workload=w"), 2048);
}

TEST_F(CgroupStats, TakesEachVersionsOwnKeyAndTheRootOnlyOnV1) {
  add_cgroup("/", "anon 1\nrss 2\n");
  EXPECT_TRUE(scrape().empty());
  node.hierarchy.memory_is_v1 = true;
  const std::map<std::string, double> expected = {
      {"pmuscope_cgroup_memory_anon_bytes cgroup=/ workload=w", 2}};
  EXPECT_EQ(scrape(), expected);
}

}  // namespace
}  // namespace test
}  // namespace pmuscope
