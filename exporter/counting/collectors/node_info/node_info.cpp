#include "base/text.h"
#include "counting/collectors/collector.h"

namespace pmuscope {
namespace {

class NodeInfoCollector final : public Collector {
  const Metric& info_ = declare({.name = "pmuscope_node_info",
                                 .type = kGauge,
                                 .help = "What is known about the node.",
                                 .labels = {"cpu_model", "kernel", "cgroup_mode"}});
  const Metric& cpus_ = declare({"pmuscope_cpus", kGauge, "CPUs that are counted."});

  void write(const Collection& collection, MetricWriter& out) const override {
    const NodeFacts& node = collection.node;
    out.single(info_, 1,
               {valid_utf8(node.plan.cpu_model), valid_utf8(node.kernel), node.hierarchy.mode});
    out.single(cpus_, static_cast<double>(collection.report->cpus));
  }
};

}  // namespace

std::unique_ptr<Collector> node_info_collector() { return std::make_unique<NodeInfoCollector>(); }

}  // namespace pmuscope
