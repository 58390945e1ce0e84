#include "counting/collectors/collector.h"

namespace pmuscope {
namespace {

// Each cgroup's run-queue wait by cause. The ledger splits the wait (counting/ledger/wait_split.h),
// because the parts must start, end and add up with the cgroup's other series.
class RunqueueWaitCollector final : public Collector {
  const Metric& delayed_ = declare(
      {.name = "pmuscope_cgroup_delayed_seconds_total",
       .type = kCounter,
       .help = "Run-queue wait of a cgroup by its cause, and for contention by the neighbour.",
       .per_cgroup = true,
       .labels = {"cause"},
       .optional_labels = {"by_cgroup", "by_namespace", "by_workload"}});

  void write(const Collection& collection, MetricWriter& out) const override {
    out.begin(delayed_);
    for (const CgroupTotals& cgroup : collection.report->snapshot.cgroups) {
      for (const WaitPart& part : cgroup.wait_parts) {
        const CgroupNames* by = part.by_names.get();
        out.add(cgroup,
                {name_of(part.cause), part.by_cgroup, by ? by->pod_namespace : std::string_view(),
                 by ? by->workload : part.by_cgroup},
                part.ns / 1e9, part.since);
      }
    }
  }
};

}  // namespace

std::unique_ptr<Collector> runqueue_wait_collector() {
  return std::make_unique<RunqueueWaitCollector>();
}

}  // namespace pmuscope
