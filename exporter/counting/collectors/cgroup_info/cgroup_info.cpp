#include <cmath>

#include "counting/collectors/collector.h"

namespace pmuscope {
namespace {

// Facts about each cgroup, which queries join to its counts by the `cgroup` label.
class CgroupInfoCollector final : public Collector {
  const Metric& start_time_ =
      declare({.name = "pmuscope_cgroup_start_time_seconds",
               .type = kGauge,
               .help = "When the cgroup at this path was last made, in Unix time.",
               .per_cgroup = true});
  const Metric& info_ =
      declare({.name = "pmuscope_cgroup_info",
               .type = kGauge,
               .help = "What is known about a cgroup.",
               .per_cgroup = true,
               .optional_labels = {"pod_uid", "container_id", "image", "revision", "unit"},
               .with_pod_labels = true});

  void write(const Collection& collection, MetricWriter& out) const override {
    const std::vector<CgroupTotals>& cgroups = collection.report->snapshot.cgroups;
    out.begin(start_time_);
    for (const CgroupTotals& cgroup : cgroups) {
      if (cgroup.renamed || cgroup.made_at == 0) continue;
      out.add(cgroup, {}, std::round(cgroup.made_at * 1e3) / 1e3);
    }
    out.begin(info_);
    for (const CgroupTotals& cgroup : cgroups) {
      if (cgroup.renamed) continue;
      const CgroupNames& names = *cgroup.names;
      out.add(cgroup, {names.pod_uid, names.container_id, names.image, names.revision, names.unit},
              1);
    }
  }
};

}  // namespace

std::unique_ptr<Collector> cgroup_info_collector() {
  return std::make_unique<CgroupInfoCollector>();
}

}  // namespace pmuscope
