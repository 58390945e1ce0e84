#include "events/perf/task_counters.h"

#include <algorithm>

#include "base/error.h"
#include "events/names/machine.h"
#include "events/perf/perf_event.h"
#include "events/plan/multiplexing.h"

namespace pmuscope {
namespace {

std::vector<Encoding> task_encodings(const Plan& plan, const PlannedEvent& event, int cpu,
                                     const HostPaths& paths) {
  if (has_hook(event.builtin) && event.builtin->perf_config) {
    return {{"software", PERF_TYPE_SOFTWARE, *event.builtin->perf_config}};
  }
  std::vector<Encoding> encodings;
  for (const size_t counter : event.counters) {
    for (const Encoding& encoding : plan.counters[counter].encodings) {
      if (pmu_serves(paths, encoding.pmu, cpu)) encodings.push_back(encoding);
    }
  }
  return encodings;
}

}  // namespace

TaskCounters::TaskCounters(const Plan& plan, std::optional<size_t> group, pid_t pid, int cpu,
                           const HostPaths& paths) {
  std::vector<Encoding> open;
  for (const PlannedEvent& event : plan.events) {
    if (event.group != group) continue;
    for (const Encoding& encoding : task_encodings(plan, event, cpu, paths)) {
      const auto place = static_cast<size_t>(std::ranges::find(open, encoding) - open.begin());
      parts_[event.stem].push_back(place);
      if (place < open.size()) continue;
      OpenedEvent opened = open_event(attributes_of(encoding), {.cpu = cpu, .pid = pid}, paths);
      if (!opened.fd) {
        throw system_failure("count " + event.name + " for one task", opened.error,
                             "leave it out of --events to verify the others");
      }
      open.push_back(encoding);
      fds_.push_back(std::move(opened.fd));
    }
  }
}

std::map<std::string, double> TaskCounters::read() const {
  std::map<std::string, double> counts;
  for (const auto& [stem, parts] : parts_) {
    for (const size_t part : parts) {
      const PerfReading reading = read_event(fds_[part]);
      if (reading.running_ns == 0) {
        counts.erase(stem);
        break;
      }
      counts[stem] += static_cast<double>(reading.count) *
                      multiplexing_scale(static_cast<double>(reading.enabled_ns),
                                         static_cast<double>(reading.running_ns));
    }
  }
  return counts;
}

}  // namespace pmuscope
