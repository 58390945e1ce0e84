#include "counting/collectors/collector.h"

namespace pmuscope {
namespace {

// The time that each group of hardware events spent on the PMU, which multiplexing shortens.
class CoverageCollector final : public Collector {
  static constexpr const char* kHelp =
      "CPU time during which a hardware group was really counted; over CPU time it is the "
      "coverage.";

  const Metric& node_ = declare({.name = "pmuscope_node_counted_seconds_total",
                                 .type = kCounter,
                                 .help = kHelp,
                                 .labels = {"group"}});
  const Metric& cgroup_ = declare({.name = "pmuscope_cgroup_counted_seconds_total",
                                   .type = kCounter,
                                   .help = kHelp,
                                   .per_cgroup = true,
                                   .labels = {"group"}});

  void write(const Collection& collection, MetricWriter& out) const override {
    const std::vector<std::string>& groups = collection.node.plan.groups;
    const Snapshot& snapshot = collection.report->snapshot;
    out.begin(node_);
    for (size_t i = 0; i < groups.size(); ++i)
      out.add({groups[i]}, snapshot.node.counted_ns[i] / 1e9, snapshot.node.since);
    out.begin(cgroup_);
    for (const CgroupTotals& cgroup : snapshot.cgroups) {
      for (size_t i = 0; i < groups.size(); ++i)
        out.add(cgroup, {groups[i]}, cgroup.totals.counted_ns[i] / 1e9, cgroup.totals.since);
    }
  }
};

}  // namespace

std::unique_ptr<Collector> coverage_collector() { return std::make_unique<CoverageCollector>(); }

}  // namespace pmuscope
