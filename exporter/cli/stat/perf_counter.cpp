#include "cli/stat/perf_counter.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <system_error>
#include <utility>

#include "base/error.h"
#include "events/perf/cpu_counters.h"
#include "events/plan/multiplexing.h"

namespace pmuscope {

PerfCounter::PerfCounter(std::vector<ResolvedEvent> events, const std::vector<EventTarget>& scopes,
                         bool from_exec, Machine machine, HostPaths paths)
    : events_(std::move(events)),
      from_exec_(from_exec),
      on_cpus_(!scopes.empty() && scopes[0].cpu >= 0),
      machine_(std::move(machine)),
      paths_(std::move(paths)),
      terms_(events_.size()) {
  constexpr size_t kOtherDescriptors = 64;
  const std::vector<PerfGroup> groups = group_as_perf(events_);
  size_t members = 0;
  for (const PerfGroup& group : groups) members += group.members.size();
  require_descriptors(kOtherDescriptors + members * scopes.size());
  for (const PerfGroup& group : groups) {
    for (size_t i = 0; i < scopes.size(); ++i) {
      if (scopes[i].cpu < 0 || pmu_serves(paths_, group.members[0].encoding.pmu, scopes[i].cpu)) {
        open_group_at(group, i, scopes[i]);
      }
    }
  }
  if (from_exec_) return;
  for (const OpenCounter& counter : counters_) set_enabled(counter.fd, true);
}

OpenedEvent PerfCounter::open_one(const Encoding& encoding, const EventTarget& target) const {
  perf_event_attr attributes = attributes_of(encoding);
  attributes.disabled = target.leader < 0;
  attributes.enable_on_exec = from_exec_ && target.leader < 0;
  attributes.inherit = !on_cpus_;
  // On a hybrid CPU, a thread's generic event names its core type in the upper half of the config.
  const auto core = std::ranges::find(machine_.cores, encoding.pmu, &Pmu::name);
  const bool is_generic =
      encoding.type == PERF_TYPE_HARDWARE || encoding.type == PERF_TYPE_HW_CACHE;
  if (is_generic && !on_cpus_ && machine_.cores.size() > 1 && core != machine_.cores.end()) {
    attributes.config |= uint64_t{core->type} << 32;
  }
  OpenedEvent opened = open_event(attributes, target, paths_);
  if (opened.error != EOPNOTSUPP || encoding.exclude_host) return opened;
  attributes.exclude_guest = 1;  // some PMUs cannot count guests
  return open_event(attributes, target, paths_);
}

void PerfCounter::open_group_at(const PerfGroup& group, size_t scope_index, EventTarget target) {
  std::vector<std::pair<Encoding, size_t>> shared;
  for (const PerfGroup::Member& member : group.members) {
    // Members with the same encoding share one counter.
    const auto twin =
        std::ranges::find(shared, member.encoding, &std::pair<Encoding, size_t>::first);
    const size_t counter = twin != shared.end() ? twin->second : counters_.size();
    if (twin == shared.end()) {
      OpenedEvent opened = open_one(member.encoding, target);
      // If the group is too large for the PMU, this event begins a new group.
      if (!opened.fd && target.leader >= 0 && group.may_split && member.part == 0) {
        target.leader = -1;
        opened = open_one(member.encoding, target);
      }
      if (opened.error == ESRCH) return;  // the thread has ended
      if (!opened.fd) {
        if (member.event && events_[*member.event].forms[member.form].parts[member.part].optional) {
          continue;
        }
        // A group that cannot be split counts whole or not at all.
        for (const PerfGroup::Member& lost :
             group.may_split ? std::vector{member} : group.members) {
          if (lost.event) errors_[{*lost.event, lost.form}] = opened.error;
        }
        continue;
      }
      if (target.leader < 0) target.leader = opened.fd.get();
      shared.emplace_back(member.encoding, counter);
      counters_.push_back({std::move(opened.fd)});
    }
    if (member.event)
      terms_[*member.event].push_back({scope_index, member.form, counter, member.part == 0});
  }
}

Time PerfCounter::read(bool was_enabled) {
  const Time now = Clock::now();
  for (OpenCounter& counter : counters_) {
    const PerfReading reading = read_event(counter.fd);
    // A pinned event that has lost its hardware counter reads 0.
    if (reading.enabled_ns < counter.last.enabled_ns) continue;
    const PerfReading before = std::exchange(counter.last, reading);
    if (!was_enabled) continue;
    counter.sum.count += reading.count - before.count;
    counter.sum.enabled_ns += reading.enabled_ns - before.enabled_ns;
    counter.sum.running_ns += reading.running_ns - before.running_ns;
  }
  return now;
}

EventCount PerfCounter::count_of(size_t index) const {
  const ResolvedEvent& event = events_[index];
  EventCount result{
      .stem = event.stem, .name = event.name, .reason = event.reason, .advice = event.advice};
  if (event.forms.empty()) return result;

  // Find the forms that the kernel accepted: one for each PMU that counts the event.
  std::vector<std::string> pmus;
  std::vector<std::string> encodings;
  for (size_t i = 0; i < event.forms.size(); ++i) {
    if (errors_.contains({index, i})) continue;
    pmus.push_back(event.forms[i].pmu());
    encodings.push_back(pmus.back() + ':' + event.forms[i].text());
  }
  if (pmus.empty()) {
    result.reason = "not_supported";
    result.advice = fmt::format("the kernel refuses it ({}); `pmuscope events` lists others",
                                std::generic_category().message(errors_.at({index, 0})));
    return result;
  }
  result.encoding = fmt::format("{}", fmt::join(encodings, " "));
  if (event.hardware && pmus.size() < machine_.cores.size()) {
    result.only_on = fmt::format("{}", fmt::join(pmus, " and "));
  }

  // Sum each scope's counters. On a hybrid CPU, a thread has a counter for each core type, which is
  // enabled throughout and runs only on that type. So running times add up, and enabled times do
  // not.
  std::map<size_t, PerfReading> by_scope;
  for (const Term& term : terms_[index]) {
    if (errors_.contains({index, term.form})) continue;
    const PerfReading& sum = counters_[term.counter].sum;
    PerfReading& scope = by_scope[term.scope];
    scope.count += sum.count;
    scope.enabled_ns = std::max(scope.enabled_ns, sum.enabled_ns);
    if (term.has_times) scope.running_ns += sum.running_ns;
  }

  // Scale each scope's count up for the time that multiplexing took from it.
  double total = 0;
  double enabled_ns = 0;
  double running_ns = 0;
  for (const auto& [scope, sum] : by_scope) {
    const auto enabled = static_cast<double>(sum.enabled_ns);
    const auto running = static_cast<double>(sum.running_ns);
    const bool scales = on_cpus_ || result.only_on.empty();
    total += static_cast<double>(sum.count) * (scales ? multiplexing_scale(enabled, running) : 1);
    enabled_ns += enabled;
    running_ns += running;
  }
  if (event.hardware && running_ns == 0) {
    result.reason = "never_scheduled";
    result.advice =
        "the target did not run, or no counter was free; run longer or count fewer events";
    return result;
  }
  result.coverage = event.hardware ? std::min(1.0, running_ns / enabled_ns) : 1;
  result.count =
      Measure{is_time(event.builtin) ? total / 1e9 : std::round(total) * event.forms[0].scale};
  return result;
}

StatResult PerfCounter::take() {
  StatResult result{.cpu_model = machine_.cpu_model};
  for (size_t i = 0; i < events_.size(); ++i) result.events.push_back(count_of(i));
  for (OpenCounter& counter : counters_) counter.sum = {};
  return result;
}

bool may_count_kernel(const EventTarget& target, const HostPaths& paths) {
  perf_event_attr attributes =
      attributes_of({.type = PERF_TYPE_SOFTWARE, .config = PERF_COUNT_SW_DUMMY});
  attributes.disabled = 1;
  try {
    return static_cast<bool>(open_event(attributes, target, paths).fd);
  } catch (const Error&) {
    return false;
  }
}

}  // namespace pmuscope
