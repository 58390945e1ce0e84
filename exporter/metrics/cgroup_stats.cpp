#include "metrics/collectors.h"
#include "metrics/labels.h"

namespace pmuscope {

void write_cgroup_stats(const Collected& collected, FamilyWriter& out) {
  const Report& report = collected.report;
  for (size_t i = 0; i < kCgroupStats.size(); ++i) {
    out.begin("pmuscope_cgroup_" + std::string(kCgroupStats[i].name),
              std::string(kCgroupStats[i].help));
    for (const CgroupTotals& cgroup : report.snapshot.cgroups) {
      const auto values = report.cgroup_stats.find(cgroup.path);
      if (cgroup.renamed || values == report.cgroup_stats.end()) continue;
      if (const std::optional<double> value = values->second[i])
        out.add(cgroup_labels(cgroup), *value);
    }
  }
}

}  // namespace pmuscope
