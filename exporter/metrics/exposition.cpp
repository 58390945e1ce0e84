#include "metrics/exposition.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/duration.h"
#include "base/text.h"
#include "metrics/family_writer.h"

namespace pmuscope {
namespace {

constexpr double kNsPerSecond = 1e9;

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

void write_event(FamilyWriter& out, const Snapshot& snapshot, const PlannedEvent& event,
                 size_t index) {
  const bool is_time = event.source == Source::kCpuTime;
  const auto shown = [&](double total) {
    return is_time ? total / kNsPerSecond : total * event.scale;
  };
  const auto begin = [&](std::string_view level, std::string_view whose) {
    out.begin(fmt::format("pmuscope_{}_{}_total", level, event.stem),
              is_time ? fmt::format("CPU time of {}.", whose)
                      : fmt::format("Count of {} for {}.", event.stem, whose));
  };

  begin("node", "all work on the node, idle left out");
  if (const auto value = snapshot.node.events[index]) out.add({}, shown(*value));

  begin("cgroup", "a cgroup itself, children not included");
  for (const CgroupTotals& cgroup : snapshot.cgroups) {
    if (const auto value = cgroup.totals.events[index])
      out.add(cgroup_labels(cgroup), shown(*value));
  }

  begin("process", "all threads of a process in one cgroup");
  for (const CgroupTotals& cgroup : snapshot.cgroups) {
    for (const ProcessTotals& process : cgroup.processes) {
      const auto value = process.totals.events[index];
      if (!value) continue;
      Labels labels = cgroup_labels(cgroup);
      labels.push_back({"comm", process.comm});
      if (process.pid != 0) labels.push_back({"pid", std::to_string(process.pid)});
      out.add(std::move(labels), shown(*value));
    }
  }
}

void write_coverage(FamilyWriter& out, const Snapshot& snapshot, const Plan& plan) {
  const std::string help =
      "CPU time during which a hardware group was really counted; over CPU time it is the "
      "coverage.";
  const auto add_groups = [&](const Labels& owner, const Totals& totals) {
    for (size_t group = 0; group < plan.groups.size(); ++group) {
      Labels labels = owner;
      labels.push_back({"group", plan.groups[group]});
      out.add(std::move(labels), totals.counted_ns[group] / kNsPerSecond);
    }
  };
  out.begin("pmuscope_node_counted_seconds_total", help);
  add_groups({}, snapshot.node);
  out.begin("pmuscope_cgroup_counted_seconds_total", help);
  if (plan.groups.empty()) return;
  for (const CgroupTotals& cgroup : snapshot.cgroups)
    add_groups(cgroup_labels(cgroup), cgroup.totals);
}

void write_cgroup_facts(FamilyWriter& out, const Report& report) {
  const auto write_memory = [&](auto field) {
    for (const CgroupTotals& cgroup : report.snapshot.cgroups) {
      const auto memory = report.memory.find(cgroup.path);
      if (cgroup.renamed || memory == report.memory.end()) continue;
      if (const std::optional<double> bytes = memory->second.*field)
        out.add(cgroup_labels(cgroup), *bytes);
    }
  };
  out.begin("pmuscope_cgroup_memory_anon_bytes", "Anonymous memory of a cgroup.");
  write_memory(&CgroupMemory::anon_bytes);
  out.begin("pmuscope_cgroup_memory_anon_huge_bytes",
            "Anonymous memory of a cgroup that is in transparent huge pages.");
  write_memory(&CgroupMemory::anon_huge_bytes);

  out.begin("pmuscope_cgroup_info", "What is known about a cgroup.");
  for (const CgroupTotals& cgroup : report.snapshot.cgroups) {
    if (cgroup.renamed) continue;
    const CgroupNames& names = *cgroup.names;
    Labels labels = cgroup_labels(cgroup);
    add_if_known(labels, "pod_uid", names.pod_uid);
    add_if_known(labels, "container_id", names.container_id);
    add_if_known(labels, "image", names.image);
    add_if_known(labels, "revision", names.revision);
    add_if_known(labels, "unit", names.unit);
    for (const auto& [name, value] : names.pod_labels) add_if_known(labels, name, value);
    out.add(std::move(labels), 1);
  }
}

void write_plan(FamilyWriter& out, const Plan& plan) {
  out.begin("pmuscope_event_info", "How an event is counted on each PMU.");
  for (const PlannedEvent& event : plan.events) {
    for (const EventOrigin& origin : event.origins) {
      out.add({{"event", event.stem},
               {"group", event.group ? plan.groups[*event.group] : ""},
               {"pmu", valid_utf8(origin.pmu)},
               {"encoding", valid_utf8(origin.encoding)}},
              1);
    }
  }
  out.begin("pmuscope_event_available",
            "Whether an event that was asked for is counted, or why not.");
  for (const PlannedEvent& event : plan.events) out.add({{"event", event.stem}, {"reason", ""}}, 1);
  for (const MissingEvent& event : plan.missing) {
    out.add({{"event", event.stem}, {"reason", event.reason}}, 0);
  }
  out.begin("pmuscope_rotated_groups",
            "Hardware groups that take turns because they do not fit on a PMU at once.");
  size_t rotated = 0;
  for (const Rotation& rotation : plan.rotations) rotated = std::max(rotated, rotation.groups);
  out.add({}, static_cast<double>(rotated));
}

void write_exporter(FamilyWriter& out, const NodeFacts& node, const Plan& plan,
                    const Report& report, const OwnProcess& process) {
  const auto single = [&out](const char* name, const char* help, double value, Labels labels = {}) {
    out.begin(name, help);
    out.add(std::move(labels), value);
  };
  single("pmuscope_node_info", "What is known about the node.", 1,
         {{"cpu_model", valid_utf8(plan.cpu_model)},
          {"kernel", valid_utf8(node.kernel)},
          {"cgroup_mode", node.cgroup_mode}});
  single("pmuscope_cpus", "CPUs that are counted.", static_cast<double>(report.cpus));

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
  single("pmuscope_counters_released", "Whether the hardware counters are left to other programs.",
         report.holds_hardware ? 0 : 1);
  single("pmuscope_missed_switches_total",
         "Context switches that the kernel did not show to the hook.",
         static_cast<double>(report.missed_switches));

  single("pmuscope_overhead_seconds_total",
         "CPU time spent in BPF programs, their calls and their interrupts, on all CPUs.",
         report.overhead_seconds);
  single("pmuscope_exact_seconds_total",
         "Wall time during which the overhead budget made no count an estimate.",
         report.exact_seconds);
  single("pmuscope_build_info", "The version of pmuscope.", 1, {{"version", node.version}});
  single("pmuscope_collect_duration_seconds", "Time that collecting this scrape took.",
         to_seconds(report.collect_duration));
  single("process_cpu_seconds_total", "CPU time of the exporter.", process.cpu_seconds);
  single("process_resident_memory_bytes", "Resident memory of the exporter.",
         process.resident_bytes);
  single("process_virtual_memory_bytes", "Virtual memory of the exporter.", process.virtual_bytes);
  single("process_open_fds", "Open file descriptors of the exporter.", process.open_fds);
  single("process_max_fds", "The exporter's limit on file descriptors.", process.max_fds);
  single("process_start_time_seconds", "When the exporter started, in Unix time.",
         process.start_time_seconds);
}

}  // namespace

void write_exposition(const NodeFacts& node, const Plan& plan, const Report& report,
                      const OwnProcess& process,
                      const std::function<bool(std::string_view)>& sink) {
  FamilyWriter out(sink);
  for (size_t i = 0; i < plan.events.size() && !out.client_gone(); ++i) {
    write_event(out, report.snapshot, plan.events[i], i);
  }
  write_coverage(out, report.snapshot, plan);
  write_cgroup_facts(out, report);
  write_plan(out, plan);
  write_exporter(out, node, plan, report, process);
  out.finish();
}

}  // namespace pmuscope
