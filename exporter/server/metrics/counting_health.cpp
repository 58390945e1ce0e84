#include "base/duration.h"
#include "server/metrics/collectors.h"

namespace pmuscope {

void write_counting_health(const Collected& collected, FamilyWriter& out) {
  const auto& [node, plan, report, process] = collected;
  out.begin("pmuscope_overflow_total", "Times that a table had no room.");
  out.add({{"table", "kernel"}}, static_cast<double>(report.kernel_overflows));
  out.add({{"table", "cgroup"}}, static_cast<double>(report.snapshot.cgroup_overflows));
  out.add({{"table", "process"}}, static_cast<double>(report.snapshot.process_overflows));
  out.add({{"table", "thread"}}, static_cast<double>(report.thread_overflows));

  out.begin(
      "pmuscope_sampling_period",
      "Events that one sample stands for, on the CPU where that is most; 0 while none samples.");
  for (size_t i = 0; i < plan.events.size(); ++i) {
    const PlannedEvent& event = plan.events[i];
    if (event.counters.empty()) continue;
    out.add({{"event", event.stem}}, report.sampling_periods.at(i) * event.scale);
  }
  out.single("pmuscope_counters_released",
             "Whether the hardware counters are left to other programs.",
             report.holds_hardware ? 0 : 1);
  out.single("pmuscope_missed_switches_total",
             "Context switches that the kernel did not show to the hook.",
             static_cast<double>(report.missed_switches));

  out.single("pmuscope_overhead_seconds_total",
             "CPU time spent in BPF programs, their calls and their interrupts, on all CPUs.",
             report.overhead_seconds);
  out.single("pmuscope_exact_seconds_total",
             "Wall time during which the overhead budget made no count an estimate.",
             report.exact_seconds);
  out.single("pmuscope_build_info", "The version of pmuscope.", 1, {{"version", node.version}});
  out.single("pmuscope_collect_duration_seconds", "Time that collecting this scrape took.",
             to_seconds(report.collect_duration));
}

}  // namespace pmuscope
