#include "counting/engine/columns.h"

#include "events/planning/thread_counts.h"

namespace pmuscope {

static_assert(kMaxCounters <= PMU_MAX_COUNTERS);
static_assert(static_cast<int>(ThreadCount::kRuntime) == PMU_RUNTIME_NS &&
              static_cast<int>(ThreadCount::kSwitches) == PMU_SWITCHES &&
              static_cast<int>(ThreadCount::kMinorFaults) == PMU_MINOR_FAULTS &&
              static_cast<int>(ThreadCount::kMajorFaults) == PMU_MAJOR_FAULTS &&
              static_cast<int>(ThreadCount::kMigrations) == PMU_MIGRATIONS &&
              static_cast<int>(ThreadCount::kWait) == PMU_WAIT_NS &&
              static_cast<int>(ThreadCount::kPreemptions) == PMU_PREEMPTIONS &&
              static_cast<int>(ThreadCount::kSystemTime) == PMU_SYSTEM_NS);

Columns columns_of(const Plan& plan) {
  Columns result;
  Layout& layout = result.layout;
  layout.columns = PMU_FIXED_COLUMNS;
  layout.groups.resize(plan.groups.size());

  for (size_t i = 0; i < plan.counters.size(); ++i) {
    const std::optional<size_t> group = plan.counters[i].group;
    const bool leads = group && (i == 0 || plan.counters[i - 1].group != group);
    const size_t column = layout.columns;
    layout.columns += leads ? PMU_LEADER_COLUMNS : 1;
    if (leads) {
      layout.groups[*group] = {column + PMU_ENABLED_NS, column + PMU_RUNNING_NS,
                               column + PMU_ABSENT_NS};
    }
    result.counters.push_back(
        {column, group ? layout.groups[*group].enabled_column - PMU_ENABLED_NS : 0});
  }
  for (const PlannedEvent& planned : plan.events) {
    if (planned.thread_counts == std::vector{ThreadCount::kWait}) {
      layout.wait = Layout::Wait{layout.events.size(), PMU_THROTTLED_NS};
    }
    Layout::Event& event = layout.events.emplace_back(Layout::Event{.group = planned.group});
    for (const ThreadCount count : planned.thread_counts) {
      event.columns.push_back(static_cast<size_t>(count));
    }
    if (!event.columns.empty()) continue;
    if (has_hook(planned.builtin)) event.columns = {planned.builtin->hook->column};
    for (const size_t counter : planned.counters) {
      event.columns.push_back(result.counters[counter].column);
      result.counters[counter].known_by_threads = !slice_counts_for(planned).empty();
    }
  }
  return result;
}

std::vector<ThreadCount> slice_counts_for(const PlannedEvent& event) {
  std::vector<ThreadCount> counts = thread_counts_for(event);
  std::erase(counts, ThreadCount::kMigrations);
  return counts;
}

}  // namespace pmuscope
