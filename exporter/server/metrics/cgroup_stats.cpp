#include "server/metrics/collectors.h"
#include "server/metrics/labels.h"

namespace pmuscope {

void write_cgroup_stats(const Collected& collected, FamilyWriter& out) {
  const Report& report = collected.report;
  for (size_t i = 0; i < kCgroupStats.size(); ++i) {
    const std::string_view name = kCgroupStats[i].name;
    const bool is_counter = name.ends_with("_total");
    if (is_counter && collected.has_event(name.substr(0, name.rfind('_')))) continue;
    out.begin("pmuscope_cgroup_" + std::string(name), std::string(kCgroupStats[i].help));
    for (const CgroupTotals& cgroup : report.snapshot.cgroups) {
      const auto values = report.cgroup_stats.find(cgroup.path);
      if (cgroup.renamed || values == report.cgroup_stats.end()) continue;
      // The kernel has counted since the cgroup was made.
      const double since = cgroup.made_at > 0 ? cgroup.made_at : unix_seconds_at_boot();
      if (const std::optional<double> value = values->second[i])
        out.add_since(is_counter ? since : 0, cgroup_labels(cgroup), *value);
    }
  }
}

}  // namespace pmuscope
