#include "base/text.h"
#include "server/metrics/collectors.h"

namespace pmuscope {

void write_node_info(const Collected& collected, FamilyWriter& out) {
  const auto& [node, plan, report, process] = collected;
  out.single("pmuscope_node_info", "What is known about the node.", 1,
             {{"cpu_model", valid_utf8(plan.cpu_model)},
              {"kernel", valid_utf8(node.kernel)},
              {"cgroup_mode", node.cgroup_mode}});
  out.single("pmuscope_cpus", "CPUs that are counted.", static_cast<double>(report.cpus));
}

}  // namespace pmuscope
