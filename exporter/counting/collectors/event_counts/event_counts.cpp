#include "counting/collectors/collector.h"

namespace pmuscope {
namespace {

// Each event's count for the node, for each cgroup and for each process.
class EventCountsCollector final : public Collector {
  static constexpr std::string_view kHelpStart = "Count of <event> for ";

  const Metric& node_ =
      declare({.name = "pmuscope_node_<event>_total",
               .type = kCounter,
               .help = "Count of <event> for all work on the node, idle left out."});
  const Metric& cgroup_ =
      declare({.name = "pmuscope_cgroup_<event>_total",
               .type = kCounter,
               .help = "Count of <event> for a cgroup itself, children not included.",
               .per_cgroup = true});
  const Metric& process_ =
      declare({.name = "pmuscope_process_<event>_total",
               .type = kCounter,
               .help = "Count of <event> for all threads of a process in one cgroup.",
               .per_cgroup = true,
               .labels = {"comm"},
               .optional_labels = {"program", "thread", "pid"}});

  void write(const Collection& collection, MetricWriter& out) const override {
    const std::vector<PlannedEvent>& events = collection.node.plan.events;
    for (size_t i = 0; i < events.size() && !out.client_gone(); ++i) {
      if (!collection.report->is_closed(i))
        write_event(collection.report->snapshot, events[i], i, out);
    }
  }

  // The help of an event that measures time starts with its title, as in "CPU time of ...".
  static Metric family_of(Metric metric, const PlannedEvent& event) {
    if (is_time(event.builtin))
      metric.help.replace(0, kHelpStart.size(), event.builtin->title + " of ");
    return metric.for_event(event.stem);
  }

  void write_event(const Snapshot& snapshot, const PlannedEvent& event, size_t index,
                   MetricWriter& out) const {
    out.begin(family_of(node_, event));
    if (const auto value = snapshot.node.events[index])
      out.add({}, event.shown(*value), snapshot.node.since);

    out.begin(family_of(cgroup_, event));
    for (const CgroupTotals& cgroup : snapshot.cgroups) {
      if (const auto value = cgroup.totals.events[index])
        out.add(cgroup, {}, event.shown(*value), cgroup.totals.since);
    }

    // A few built-in events have no series for processes, unless the user has renamed them.
    if (event.builtin != nullptr && event.stem == event.builtin->stem && !event.builtin->by_process)
      return;
    out.begin(family_of(process_, event));
    for (const CgroupTotals& cgroup : snapshot.cgroups) {
      for (const ProcessTotals& process : cgroup.processes) {
        const auto value = process.totals.events[index];
        if (!value) continue;
        const std::string pid = process.pid != 0 ? std::to_string(process.pid) : "";
        out.add(cgroup, {process.comm, process.program, process.thread, pid}, event.shown(*value),
                process.totals.since);
      }
    }
  }
};

}  // namespace

std::unique_ptr<Collector> event_counts_collector() {
  return std::make_unique<EventCountsCollector>();
}

}  // namespace pmuscope
