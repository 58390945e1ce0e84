#include "server/metrics/collectors.h"
#include "server/metrics/labels.h"

namespace pmuscope {

void write_delays(const Collected& collected, FamilyWriter& out) {
  if (collected.has_event("delayed_seconds")) return;
  out.begin("pmuscope_cgroup_delayed_seconds_total",
            "Run-queue wait of a cgroup by its cause, and for contention by the neighbour.");
  for (const CgroupTotals& cgroup : collected.report.snapshot.cgroups) {
    for (const Delay& delay : cgroup.delays) {
      Labels labels = cgroup_labels(cgroup);
      labels.push_back({"cause", std::string(name_of(delay.cause))});
      add_if_known(labels, "by_cgroup", delay.by_cgroup);
      if (delay.by_names) add_if_known(labels, "by_namespace", delay.by_names->pod_namespace);
      add_if_known(labels, "by_workload",
                   delay.by_names ? delay.by_names->workload : delay.by_cgroup);
      out.add_since(delay.since, std::move(labels), delay.ns / 1e9);
    }
  }
}

}  // namespace pmuscope
