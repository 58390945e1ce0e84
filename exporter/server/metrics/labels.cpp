#include "server/metrics/labels.h"

namespace pmuscope {

void add_if_known(Labels& labels, const std::string& name, const std::string& value) {
  if (!value.empty()) labels.push_back({name, value});
}

Labels cgroup_labels(const CgroupTotals& cgroup) {
  Labels labels;
  labels.reserve(7);
  labels.push_back({"cgroup", cgroup.path});
  labels.push_back({"workload", cgroup.names->workload});
  add_if_known(labels, "namespace", cgroup.names->pod_namespace);
  add_if_known(labels, "pod", cgroup.names->pod);
  add_if_known(labels, "container", cgroup.names->container);
  return labels;
}

}  // namespace pmuscope
