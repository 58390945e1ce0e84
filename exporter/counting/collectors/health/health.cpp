#include "counting/collectors/collector.h"

namespace pmuscope {
namespace {

// How counting itself is doing: what it costs, and where its counts are estimates.
class HealthCollector final : public Collector {
  const Metric& overflows_ = declare({.name = "pmuscope_overflow_total",
                                      .type = kCounter,
                                      .help = "Times that a table had no room.",
                                      .labels = {"table"}});
  const Metric& period_ = declare({.name = "pmuscope_sampling_period",
                                   .type = kGauge,
                                   .help = "Events that one sample stands for, on the CPU where "
                                           "that is most; 0 while none samples.",
                                   .labels = {"event"}});
  const Metric& released_ = declare({"pmuscope_counters_released", kGauge,
                                     "Whether the hardware counters are left to other programs."});
  const Metric& missed_ = declare({"pmuscope_missed_switches_total", kCounter,
                                   "Context switches that the kernel did not show to the hook."});
  const Metric& overhead_ =
      declare({"pmuscope_overhead_seconds_total", kCounter,
               "CPU time spent in BPF programs, their calls and their interrupts, on all CPUs."});
  const Metric& exact_ =
      declare({"pmuscope_exact_seconds_total", kCounter,
               "Wall time during which the overhead budget made no count an estimate."});
  const Metric& build_ = declare({.name = "pmuscope_build_info",
                                  .type = kGauge,
                                  .help = "The version of pmuscope.",
                                  .labels = {"version"}});
  const Metric& duration_ = declare(
      {"pmuscope_collect_duration_seconds", kGauge, "Time that collecting this scrape took."});

  void write(const Collection& collection, MetricWriter& out) const override {
    const Report& report = *collection.report;
    out.begin(overflows_);
    out.add({"kernel"}, static_cast<double>(report.kernel_overflows));
    out.add({"cgroup"}, static_cast<double>(report.snapshot.cgroup_overflows));
    out.add({"process"}, static_cast<double>(report.snapshot.process_overflows));
    out.add({"thread"}, static_cast<double>(report.thread_overflows));

    out.begin(period_);
    const std::vector<PlannedEvent>& events = collection.node.plan.events;
    for (size_t i = 0; i < events.size(); ++i) {
      if (events[i].counters.empty()) continue;
      out.add({events[i].stem}, report.sampling_periods.at(i) * events[i].scale);
    }
    out.single(released_, report.holds_hardware ? 0 : 1);
    out.single(missed_, static_cast<double>(report.missed_switches));
    out.single(overhead_, report.overhead_seconds);
    out.single(exact_, report.exact_seconds);
    out.single(build_, 1, {collection.node.version});
    out.single(duration_, to_seconds(collection.duration));
  }
};

}  // namespace

std::unique_ptr<Collector> health_collector() { return std::make_unique<HealthCollector>(); }

}  // namespace pmuscope
