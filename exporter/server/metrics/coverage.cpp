#include "server/metrics/collectors.h"
#include "server/metrics/labels.h"

namespace pmuscope {

void write_coverage(const Collected& collected, FamilyWriter& out) {
  constexpr double kNsPerSecond = 1e9;
  const Plan& plan = collected.plan;
  const Snapshot& snapshot = collected.report.snapshot;
  const std::string help =
      "CPU time during which a hardware group was really counted; over CPU time it is the "
      "coverage.";
  const auto add_groups = [&](const Labels& owner, const Totals& totals) {
    for (size_t group = 0; group < plan.groups.size(); ++group) {
      Labels labels = owner;
      labels.push_back({"group", plan.groups[group]});
      out.add_since(totals.since, std::move(labels), totals.counted_ns[group] / kNsPerSecond);
    }
  };
  out.begin("pmuscope_node_counted_seconds_total", help);
  add_groups({}, snapshot.node);
  out.begin("pmuscope_cgroup_counted_seconds_total", help);
  if (plan.groups.empty()) return;
  for (const CgroupTotals& cgroup : snapshot.cgroups)
    add_groups(cgroup_labels(cgroup), cgroup.totals);
}

}  // namespace pmuscope
