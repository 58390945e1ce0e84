#include <fmt/core.h>

#include "server/metrics/collectors.h"
#include "server/metrics/labels.h"

namespace pmuscope {

void write_functions(const Collected& collected, FamilyWriter& out) {
  const Report& report = collected.report;
  if (!report.profile) return;
  for (const auto& [index, functions] : report.profile->events) {
    const PlannedEvent& event = collected.plan.events[index];
    out.begin(fmt::format("pmuscope_function_{}_total", event.stem),
              fmt::format("A cgroup's {} by its own innermost function, estimated from samples.",
                          event.stem));
    for (const FunctionTotal& each : functions) {
      Labels labels = cgroup_labels(report.snapshot.cgroups[each.cgroup]);
      labels.push_back({"function", each.function});
      add_if_known(labels, "source", each.source);
      out.add_since(each.since, std::move(labels), event.shown(each.total));
    }
  }
}

void write_profile_health(const Collected& collected, FamilyWriter& out) {
  if (!collected.report.profile) return;
  const ProfileTotals& profile = *collected.report.profile;
  out.begin("pmuscope_profile_samples_total", "Samples of the profile, by what became of them.");
  out.add({{"result", "read"}}, static_cast<double>(profile.read_samples));
  out.add({{"result", "over_budget"}}, static_cast<double>(profile.unread_samples));
  out.add({{"result", "lost"}}, static_cast<double>(collected.report.lost_profile_samples));
  out.single("pmuscope_profile_refused_series_total",
             "Times that a function found no room under --function.max.",
             static_cast<double>(profile.series_overflows));
  out.single("pmuscope_profile_oldest_timestamp_seconds",
             "The time from which all stacks are kept.", profile.stacks_since);
  out.single("pmuscope_profile_memory_bytes", "Memory that the kept stacks take.",
             static_cast<double>(profile.stack_bytes));
  out.single("pmuscope_profile_reader_up", "Whether the process that reads stacks is running.",
             profile.reader_is_up ? 1 : 0);
  out.single("pmuscope_profile_reader_restarts_total", "Times that it was started again.",
             static_cast<double>(profile.reader_restarts));
  out.single("pmuscope_profile_reader_cpu_seconds_total", "CPU time that it has spent.",
             profile.reader_seconds);
}

}  // namespace pmuscope
