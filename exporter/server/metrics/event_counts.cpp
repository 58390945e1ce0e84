#include <fmt/core.h>

#include "server/metrics/collectors.h"
#include "server/metrics/labels.h"

namespace pmuscope {
namespace {

void write_event(FamilyWriter& out, const Snapshot& snapshot, const PlannedEvent& event,
                 size_t index) {
  const auto begin = [&](std::string_view level, std::string_view whose) {
    out.begin(fmt::format("pmuscope_{}_{}_total", level, event.stem),
              is_time(event.source) ? fmt::format("{} of {}.", event.source->title, whose)
                                    : fmt::format("Count of {} for {}.", event.stem, whose));
  };

  begin("node", "all work on the node, idle left out");
  if (const auto value = snapshot.node.events[index])
    out.add_since(snapshot.node.since, {}, event.shown(*value));

  begin("cgroup", "a cgroup itself, children not included");
  for (const CgroupTotals& cgroup : snapshot.cgroups) {
    if (const auto value = cgroup.totals.events[index])
      out.add_since(cgroup.totals.since, cgroup_labels(cgroup), event.shown(*value));
  }

  if (event.source != nullptr && event.stem == event.source->stem && !event.source->by_process)
    return;
  begin("process", "all threads of a process in one cgroup");
  for (const CgroupTotals& cgroup : snapshot.cgroups) {
    for (const ProcessTotals& process : cgroup.processes) {
      const auto value = process.totals.events[index];
      if (!value) continue;
      Labels labels = cgroup_labels(cgroup);
      labels.push_back({"comm", process.comm});
      add_if_known(labels, "program", process.program);
      add_if_known(labels, "thread", process.thread);
      if (process.pid != 0) labels.push_back({"pid", std::to_string(process.pid)});
      out.add_since(process.totals.since, std::move(labels), event.shown(*value));
    }
  }
}

}  // namespace

void write_event_counts(const Collected& collected, FamilyWriter& out) {
  const std::vector<PlannedEvent>& events = collected.plan.events;
  for (size_t i = 0; i < events.size() && !out.client_gone(); ++i) {
    if (!collected.report.is_closed(i)) write_event(out, collected.report.snapshot, events[i], i);
  }
}

}  // namespace pmuscope
