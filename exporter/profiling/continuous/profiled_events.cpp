#include "profiling/continuous/profiled_events.h"

#include <fmt/core.h>
#include <linux/perf_event.h>

#include <algorithm>
#include <set>

#include "base/error.h"
#include "base/text.h"
#include "bpf/profiling/sample_abi.h"

namespace pmuscope {
namespace {

template <typename Event>
bool is_called(const Event& event, const std::string& word) {
  return lower_case(event.name) == word || event.stem == word;
}

std::optional<size_t> find_counted(const Plan& plan, const std::string& word) {
  const auto found = std::ranges::find_if(plan.events, [&](const PlannedEvent& event) {
    return is_called(event, word) ||
           (event.builtin != nullptr && std::ranges::count(event.builtin->aliases, word) > 0);
  });
  return found == plan.events.end() ? std::nullopt : std::optional(found - plan.events.begin());
}

bool is_fault(uint64_t config) {
  return config == PERF_COUNT_SW_PAGE_FAULTS || config == PERF_COUNT_SW_PAGE_FAULTS_MIN ||
         config == PERF_COUNT_SW_PAGE_FAULTS_MAJ;
}

ProfiledEvent profiled_event(const Plan& plan, size_t index) {
  const PlannedEvent& event = plan.events[index];
  if (index == 0) return {.software_config = PERF_COUNT_SW_CPU_CLOCK, .is_clock = true};
  const auto overflows = [&](size_t counter) {
    const Encoding& encoding = plan.counters[counter].encodings.front();
    return plan.counters[counter].group ||
           (encoding.type == PERF_TYPE_SOFTWARE && is_fault(encoding.config));
  };
  if (!event.counters.empty() && std::ranges::all_of(event.counters, overflows)) {
    return {.event = index,
            .counters = event.counters,
            .is_hardware = plan.counters[event.counters[0]].group.has_value()};
  }
  const std::optional<uint64_t> config = event.builtin ? event.builtin->perf_config : std::nullopt;
  if (config && is_fault(*config)) return {.event = index, .software_config = config};
  throw UsageError(fmt::format(
      "--profile.events: {} cannot be profiled all the time; choose CPU time, faults or hardware "
      "events, or use pmuscope hot",
      event.name));
}

std::set<size_t> usual_events(const Plan& plan) {
  std::set<size_t> chosen = {0};
  for (const std::string name : {"page-faults", "itlb-walks", "dtlb-walks"}) {
    std::optional<size_t> event = find_counted(plan, name);
    if (!event) event = find_counted(plan, name + ":u");
    if (event) chosen.insert(*event);
  }
  return chosen;
}

std::set<size_t> listed_events(const std::string& list, const Plan& plan) {
  std::set<size_t> chosen;
  std::string words = lower_case(list);
  std::ranges::replace(words, ' ', ',');
  for (const std::string_view each : split(words, ',')) {
    const std::string word(each);
    const auto is_that_event = [&](const MissingEvent& event) { return is_called(event, word); };
    if (const std::optional<size_t> event = find_counted(plan, word)) {
      chosen.insert(*event);
    } else if (std::ranges::none_of(plan.missing, is_that_event)) {
      throw UsageError(
          fmt::format("--profile.events: '{}' is not counted; add it to --events, and give its "
                      "name or its stem",
                      word));
    }
  }
  return chosen;
}

}  // namespace

std::vector<ProfiledEvent> choose_profiled_events(const std::string& list, const Plan& plan) {
  std::set<size_t> chosen = list.empty() ? usual_events(plan) : listed_events(list, plan);
  if (chosen.empty()) chosen = {0};
  if (chosen.size() > PMU_MAX_PROFILED) {
    throw UsageError(fmt::format("--profile.events: give at most {} events", PMU_MAX_PROFILED));
  }
  std::vector<ProfiledEvent> events;
  std::set<size_t> counters;
  for (const size_t index : chosen) {
    for (const size_t counter : events.emplace_back(profiled_event(plan, index)).counters) {
      if (counters.insert(counter).second) continue;
      throw UsageError(
          fmt::format("--profile.events: {} shares a counter with another of them; keep one",
                      plan.events[index].name));
    }
  }
  return events;
}

}  // namespace pmuscope
