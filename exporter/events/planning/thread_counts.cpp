#include "events/planning/thread_counts.h"

#include <array>
#include <map>
#include <string_view>

namespace pmuscope {
namespace {

// The fields of task_struct, in the order of ThreadCount.
constexpr std::array<std::string_view, 8> kTaskFields = {
    "sum_exec_runtime", "nvcsw+nivcsw", "min_flt", "maj_flt",
    "nr_migrations",    "run_delay",    "nivcsw",  "stime"};

std::string encoding_of(const std::vector<ThreadCount>& counts) {
  std::string fields;
  for (const ThreadCount count : counts) {
    (fields += fields.empty() ? "" : "+") += kTaskFields.at(static_cast<size_t>(count));
  }
  return "task:" + fields;
}

}  // namespace

std::vector<ThreadCount> thread_counts_for(const PlannedEvent& event) {
  return event.builtin != nullptr ? event.builtin->thread_counts : std::vector<ThreadCount>();
}

void take_from_thread_counts(PlannedEvent& event) {
  event.thread_counts = thread_counts_for(event);
  if (event.thread_counts.empty()) return;
  event.counters.clear();
  event.origins = {{"software", encoding_of(event.thread_counts)}};
}

Plan with_thread_counts(Plan plan) {
  std::map<size_t, size_t> places;  // of the counters that stay, from old to new
  for (PlannedEvent& event : plan.events) {
    take_from_thread_counts(event);
    for (const size_t counter : event.counters) places[counter] = 0;
  }
  std::vector<Counter> kept;
  for (auto& [old_place, new_place] : places) {
    new_place = kept.size();
    kept.push_back(std::move(plan.counters[old_place]));
  }
  plan.counters = std::move(kept);
  for (PlannedEvent& event : plan.events) {
    for (size_t& counter : event.counters) counter = places.at(counter);
  }
  return plan;
}

}  // namespace pmuscope
