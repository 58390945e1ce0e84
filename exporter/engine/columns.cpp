#include "engine/columns.h"

#include "bpf/abi.h"

namespace pmuscope {

static_assert(kMaxCounters <= PMU_MAX_COUNTERS && PMU_CPU_NS == 0);

Columns columns_of(const Plan& plan) {
  Columns result;
  Layout& layout = result.layout;
  layout.columns = PMU_FIXED_COLUMNS;
  layout.hook_columns = {PMU_SWITCHES, PMU_SHOOTDOWNS};
  layout.groups.resize(plan.groups.size());

  std::vector<size_t> counter_columns;
  for (size_t i = 0; i < plan.counters.size(); ++i) {
    counter_columns.push_back(layout.columns++);
    const std::optional<size_t> group = plan.counters[i].group;
    if (group && (i == 0 || plan.counters[i - 1].group != group)) {
      result.leaders |= uint64_t{1} << i;
      layout.groups[*group] = {layout.columns, layout.columns + 1};
      layout.columns += 2;
    }
  }
  for (const PlannedEvent& planned : plan.events) {
    Layout::Event event{.group = planned.group};
    if (planned.source == Source::kCpuTime) event.columns = {PMU_CPU_NS};
    if (planned.source == Source::kSwitches) event.columns = {PMU_SWITCHES};
    if (planned.source == Source::kShootdowns) event.columns = {PMU_SHOOTDOWNS};
    for (const size_t counter : planned.counters) event.columns.push_back(counter_columns[counter]);
    layout.events.push_back(std::move(event));
  }
  return result;
}

}  // namespace pmuscope
