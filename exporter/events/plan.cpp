#include "events/plan.h"

#include <fmt/core.h>

#include <algorithm>
#include <cerrno>

#include "base/error.h"
#include "events/grouping.h"
#include "events/perf_event.h"
#include "events/planner.h"
#include "events/screening.h"

namespace pmuscope {

void validate_events(const std::string& list, const HostPaths& paths) {
  resolve_events(list, read_machine(paths));
}

Plan plan_for_machine(const std::string& list, const Machine& machine, Trials& trials) {
  std::vector<ResolvedEvent> events = resolve_events("task-clock,context-switches", machine);
  for (ResolvedEvent& event : resolve_events(list, machine)) {
    if (event.source == Source::kCpuTime || event.source == Source::kSwitches) continue;
    events.push_back(std::move(event));
  }
  screen_events(events, machine, trials);
  Plan plan;
  do {
    plan = arrange_events(events, trials);
    plan.rotations = find_rotations(plan, machine, trials);
  } while (drop_silenced_form(events, plan, machine, trials));
  plan.cpu_model = machine.cpu_model;
  plan.core_types = machine.cores.size();
  return plan;
}

Plan plan_events(const std::string& list, const HostPaths& paths, const CpuList& cpus) {
  HostTrials trials(paths, cpus);
  return plan_for_machine(list, read_machine(paths), trials);
}

std::optional<std::vector<Fd>> open_counters(const Plan& plan, const HostPaths& paths, int cpu) {
  std::vector<Fd> fds(plan.counters.size());
  for (size_t next = 0; next < plan.counters.size();) {
    const std::optional<size_t> group = plan.counters[next].group;
    std::vector<size_t> places;
    std::vector<Encoding> members;
    do {
      for (const Encoding& encoding : plan.counters[next].encodings) {
        if (!pmu_serves(paths, encoding.pmu, cpu)) continue;
        places.push_back(next);
        members.push_back(encoding);
      }
    } while (++next < plan.counters.size() && group && plan.counters[next].group == group);

    OpenedGroup opened = open_group(members, cpu, paths);
    if (opened.error == ENODEV) return std::nullopt;
    if (opened.error != 0) {
      throw system_failure(fmt::format("open the counters of CPU {}", cpu), opened.error,
                           "they opened on another CPU, so leave this one out with --cpus.exclude");
    }
    for (size_t i = 0; i < places.size(); ++i) fds[places[i]] = std::move(opened.fds[i]);
  }
  // An offline CPU is in no PMU's list on a hybrid machine, so nothing above may have failed.
  if (!std::ranges::binary_search(online_cpus(paths), cpu)) return std::nullopt;
  return fds;
}

}  // namespace pmuscope
