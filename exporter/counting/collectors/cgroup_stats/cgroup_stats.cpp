#include <algorithm>
#include <array>

#include "base/text.h"
#include "counting/collectors/collector.h"

namespace pmuscope {
namespace {

// A metric that comes from a line "KEY NUMBER" in one of a cgroup's files.
struct CgroupStat {
  struct Field {
    std::string_view file;  // empty if this version of cgroups lacks the figure
    std::string_view key;
  };

  const char* name;
  MetricType type;
  const char* help;
  Field v2;
  Field v1;
  double scale = 1;  // from the file's unit to the metric's
};

constexpr auto kCgroupStats = std::to_array<CgroupStat>({
    {.name = "pmuscope_cgroup_memory_anon_bytes",
     .type = MetricType::kGauge,
     .help = "Anonymous memory of a cgroup.",
     .v2 = {"memory.stat", "anon"},
     .v1 = {"memory.stat", "rss"}},
    // Linux 5.10 updates this figure only in steps of 64 MiB for each CPU.
    {.name = "pmuscope_cgroup_memory_anon_huge_bytes",
     .type = MetricType::kGauge,
     .help = "Anonymous memory of a cgroup that is in transparent huge pages.",
     .v2 = {"memory.stat", "anon_thp"},
     .v1 = {"memory.stat", "rss_huge"}},
    {.name = "pmuscope_cgroup_memory_file_huge_bytes",
     .type = MetricType::kGauge,
     .help = "A cgroup's cache of files that is in transparent huge pages.",
     .v2 = {"memory.stat", "file_thp"}},
    {.name = "pmuscope_cgroup_memory_shared_huge_bytes",
     .type = MetricType::kGauge,
     .help = "Shared memory of a cgroup that is in transparent huge pages.",
     .v2 = {"memory.stat", "shmem_thp"}},
    {.name = "pmuscope_cgroup_memory_page_table_bytes",
     .type = MetricType::kGauge,
     .help = "Page tables of a cgroup.",
     .v2 = {"memory.stat", "pagetables"}},
    {.name = "pmuscope_cgroup_huge_page_faults_total",
     .type = MetricType::kCounter,
     .help = "Page faults of a cgroup that got a transparent huge page.",
     .v2 = {"memory.stat", "thp_fault_alloc"}},
    {.name = "pmuscope_cgroup_huge_page_collapses_total",
     .type = MetricType::kCounter,
     .help = "Transparent huge pages that a cgroup's small pages were collapsed into.",
     .v2 = {"memory.stat", "thp_collapse_alloc"}},
});

using CgroupStatValues = std::array<std::optional<double>, kCgroupStats.size()>;

CgroupStatValues read_cgroup_stats(const Hierarchy& hierarchy, const std::string& path) {
  CgroupStatValues values;
  if (!path.starts_with('/')) return values;      // "(other)" has no directory
  std::map<std::string_view, std::string> files;  // so that each file is read once
  for (size_t i = 0; i < kCgroupStats.size(); ++i) {
    const CgroupStat& stat = kCgroupStats[i];
    // On a hybrid host, the memory controller may be in another hierarchy than the counted one.
    const bool is_memory = stat.v2.file.starts_with("memory.");
    const std::string& mount = is_memory ? hierarchy.memory_mount : hierarchy.mount;
    const bool v1 = is_memory ? hierarchy.memory_is_v1 : hierarchy.kind != PMU_V2;
    const CgroupStat::Field& field = v1 ? stat.v1 : stat.v2;
    // On v2 a cgroup's figures include its children's, so the root's would count everything twice.
    if (mount.empty() || field.file.empty() || (path == "/" && !v1)) continue;

    const auto [file, is_new] = files.try_emplace(field.file);
    if (is_new) {
      const std::string name = mount + path + '/' + std::string(field.file);
      file->second = read_kernel_file(name).value_or("");
    }
    if (const std::optional<uint64_t> number = number_after(file->second, field.key)) {
      values[i] = static_cast<double>(*number) * stat.scale;
    }
  }
  return values;
}

// Exports kCgroupStats. It gathers the values of each of the snapshot's cgroups, in their order.
class CgroupStatsCollector final : public GatheringCollector<std::vector<CgroupStatValues>> {
 public:
  CgroupStatsCollector() {
    for (const CgroupStat& stat : kCgroupStats)
      declare({.name = stat.name, .type = stat.type, .help = stat.help, .per_cgroup = true});
  }

 private:
  // A collection reads the files of only so many cgroups, so that its cost does not grow with their
  // number. The other cgroups keep their last values.
  static constexpr size_t kMaxCgroupsRead = 128;

  struct Reading {
    Time time{};
    CgroupStatValues values;
  };

  std::vector<CgroupStatValues> gather(const Collection& collection) override {
    // Keep a reading for each current cgroup, and forget the rest.
    const std::vector<CgroupTotals>& cgroups = collection.report->snapshot.cgroups;
    std::map<std::string, Reading> kept;
    std::vector<std::pair<const std::string, Reading>*> by_age;
    for (const CgroupTotals& cgroup : cgroups) {
      if (cgroup.renamed) continue;
      kept.insert(readings_.extract(cgroup.path));
      by_age.push_back(&*kept.try_emplace(cgroup.path).first);
    }
    readings_ = std::move(kept);

    // Refresh the oldest readings.
    std::stable_sort(by_age.begin(), by_age.end(),
                     [](const auto* a, const auto* b) { return a->second.time < b->second.time; });
    by_age.resize(std::min(by_age.size(), kMaxCgroupsRead));
    for (auto* entry : by_age) {
      entry->second = {collection.report->time,
                       read_cgroup_stats(collection.node.hierarchy, entry->first)};
    }

    std::vector<CgroupStatValues> values(cgroups.size());
    for (size_t i = 0; i < cgroups.size(); ++i) {
      if (!cgroups[i].renamed) values[i] = readings_.at(cgroups[i].path).values;
    }
    return values;
  }

  void write(const Collection& collection, MetricWriter& out) const override {
    const std::vector<CgroupTotals>& cgroups = collection.report->snapshot.cgroups;
    const std::vector<CgroupStatValues>& values = gathered(collection);
    size_t stat = 0;
    for (const Metric& metric : metrics()) {
      out.begin(metric);
      for (size_t i = 0; i < cgroups.size(); ++i) {
        // The kernel has counted since the cgroup was created.
        const double since = cgroups[i].made_at > 0 ? cgroups[i].made_at : unix_seconds_at_boot();
        if (const std::optional<double> value = values[i][stat])
          out.add(cgroups[i], {}, *value, since);
      }
      ++stat;
    }
  }

  std::map<std::string, Reading> readings_;  // by cgroup path
};

}  // namespace

std::unique_ptr<Collector> cgroup_stats_collector() {
  return std::make_unique<CgroupStatsCollector>();
}

}  // namespace pmuscope
