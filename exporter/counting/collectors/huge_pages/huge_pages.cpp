#include "counting/collectors/collector.h"
#include "counting/collectors/huge_pages/huge_page_host.h"

namespace pmuscope {
namespace {

// The node's transparent huge pages. Those of each cgroup come from the collector cgroup_stats.
class HugePagesCollector final : public GatheringCollector<std::optional<HugePageHost>> {
  const Metric& info_ = declare({.name = "pmuscope_node_huge_page_info",
                                 .type = kGauge,
                                 .help = "The node's modes of transparent huge pages.",
                                 .labels = {"enabled", "defrag", "shmem_enabled"}});
  const Metric& faults_ = declare({"pmuscope_node_huge_page_faults_total", kCounter,
                                   "Page faults that got a transparent huge page."});
  const Metric& fallbacks_ = declare({"pmuscope_node_huge_page_fallbacks_total", kCounter,
                                      "Page faults that wanted one, and got small pages."});
  const Metric& limit_fallbacks_ =
      declare({"pmuscope_node_huge_page_limit_fallbacks_total", kCounter,
               "Those of them that a cgroup's limit refused."});

  std::optional<HugePageHost> gather(const Collection& collection) override {
    return read_huge_page_host(collection.node.paths);
  }

  void write(const Collection& collection, MetricWriter& out) const override {
    const std::optional<HugePageHost>& host = gathered(collection);
    if (!host) return;
    out.single(info_, 1, {host->enabled.value, host->defrag, host->shmem_enabled.value});
    const auto since_boot = [&](const Metric& metric, uint64_t count) {
      out.begin(metric);
      out.add({}, static_cast<double>(count), unix_seconds_at_boot());
    };
    since_boot(faults_, host->faults);
    since_boot(fallbacks_, host->fallbacks);
    since_boot(limit_fallbacks_, host->limit_fallbacks);
  }
};

}  // namespace

std::unique_ptr<Collector> huge_pages_collector() { return std::make_unique<HugePagesCollector>(); }

}  // namespace pmuscope
