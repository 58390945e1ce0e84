#include <cmath>

#include "server/metrics/collectors.h"
#include "server/metrics/labels.h"

namespace pmuscope {

void write_cgroup_info(const Collected& collected, FamilyWriter& out) {
  out.begin("pmuscope_cgroup_start_time_seconds",
            "When the cgroup at this path was last made, in Unix time.");
  for (const CgroupTotals& cgroup : collected.report.snapshot.cgroups) {
    if (cgroup.renamed || cgroup.made_at == 0) continue;
    out.add(cgroup_labels(cgroup), std::round(cgroup.made_at * 1e3) / 1e3);
  }

  out.begin("pmuscope_cgroup_info", "What is known about a cgroup.");
  for (const CgroupTotals& cgroup : collected.report.snapshot.cgroups) {
    if (cgroup.renamed) continue;
    const CgroupNames& names = *cgroup.names;
    Labels labels = cgroup_labels(cgroup);
    add_if_known(labels, "pod_uid", names.pod_uid);
    add_if_known(labels, "container_id", names.container_id);
    add_if_known(labels, "image", names.image);
    add_if_known(labels, "revision", names.revision);
    add_if_known(labels, "unit", names.unit);
    for (const auto& [name, value] : names.pod_labels) add_if_known(labels, name, value);
    out.add(std::move(labels), 1);
  }
}

}  // namespace pmuscope
