#include "events/planning/grouping.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/error.h"
#include "events/planning/thread_counts.h"

namespace pmuscope {
namespace {

using Members = std::vector<const ResolvedEvent*>;
using CounterEncodings = std::vector<Encoding>;  // one counter's encoding on each PMU

// The steps by which a group that does not fit is split. Each step keeps fewer events together. The
// last step separates even events that share a counter.
enum Step { kAsListed, kHeadlineAndRatios, kRatios, kSharedCounters, kAlone };

std::vector<CounterEncodings> counters_of(const ResolvedEvent& event) {
  std::vector<CounterEncodings> counters;
  for (const Form& form : event.forms) {
    counters.resize(std::max(counters.size(), form.parts.size()));
    for (size_t i = 0; i < form.parts.size(); ++i) counters[i].push_back(form.parts[i].encoding);
  }
  return counters;
}

std::vector<CounterEncodings> distinct_counters(const Members& members) {
  std::vector<CounterEncodings> counters;
  for (const ResolvedEvent* event : members) {
    for (CounterEncodings& counter : counters_of(*event)) {
      if (std::ranges::count(counters, counter) == 0) counters.push_back(std::move(counter));
    }
  }
  return counters;
}

// The alerts and dashboards divide these by one another.
bool is_headline(const ResolvedEvent& event) {
  return event.known_as == "cycles" || event.known_as == "instructions" ||
         event.known_as == "itlb-walks" || event.known_as == "dtlb-walks";
}

std::string group_key(const ResolvedEvent& event, Step step) {
  if (step == kAsListed) return std::to_string(event.braces);
  if (step == kHeadlineAndRatios && is_headline(event)) return "headline";
  if (step <= kRatios && !event.ratio.empty()) return "ratio " + event.ratio;
  return "event " + event.stem;
}

// A group is opened whole or not at all on a core type, so its events must have the same PMUs.
// Events with the same encoding share a counter. That saves a counter, and on RISC-V a second
// counter for the same event would count nothing.
bool belong_together(const ResolvedEvent& a, const ResolvedEvent& b, Step step) {
  if (!std::ranges::equal(a.forms, b.forms, {}, &Form::pmu, &Form::pmu)) return false;
  if (a.forms[0].parts[0].encoding.pinned != b.forms[0].parts[0].encoding.pinned) return false;
  if (group_key(a, step) == group_key(b, step)) return true;
  return step != kAlone &&
         distinct_counters({&a, &b}).size() < counters_of(a).size() + counters_of(b).size();
}

// Divides the events into sets that are connected by belong_together().
std::vector<Members> divide(Members rest, Step step) {
  std::vector<Members> sets;
  while (!rest.empty()) {
    Members set = {rest.front()};
    rest.erase(rest.begin());
    for (size_t i = 0; i < set.size(); ++i) {
      const ResolvedEvent& member = *set[i];
      const auto joined = std::stable_partition(rest.begin(), rest.end(), [&](const auto* other) {
        return !belong_together(member, *other, step);
      });
      // With insert(), g++ 14 warns of an overflow that cannot happen.
      std::copy(joined, rest.end(), std::back_inserter(set));
      rest.erase(joined, rest.end());
    }
    sets.push_back(std::move(set));
  }
  return sets;
}

bool runs_on_every_pmu(const Members& members, Trials& trials) {
  std::map<std::string, std::vector<Encoding>> groups;
  for (const CounterEncodings& counter : distinct_counters(members)) {
    for (const Encoding& encoding : counter) groups[encoding.pmu].push_back(encoding);
  }
  return std::ranges::all_of(groups, [&](const auto& group) { return trials.runs(group.second); });
}

// Each set that runs becomes a group. A set that does not run is divided again at the next step.
void find_groups(const Members& members, Step step, Trials& trials, std::vector<Members>& groups) {
  for (Members& set : divide(members, step)) {
    const bool failed_before = step != kAsListed && set.size() == members.size();
    if (set.size() == 1 || (!failed_before && runs_on_every_pmu(set, trials))) {
      groups.push_back(std::move(set));
    } else {
      find_groups(set, static_cast<Step>(step + 1), trials, groups);
    }
  }
}

PlannedEvent describe(const ResolvedEvent& event) {
  PlannedEvent planned{.name = event.name, .stem = event.stem, .builtin = event.builtin};
  for (const Form& form : event.forms) planned.origins.push_back({form.pmu(), form.text()});
  if (!event.forms.empty()) planned.scale = event.forms[0].scale;
  if (has_hook(event.builtin)) {
    planned.origins = {event.builtin->hook->origin};
  } else if (takes_no_counter(event.builtin)) {
    take_from_thread_counts(planned);
  }
  return planned;
}

void add_counters(const Members& members, std::optional<size_t> group, Plan& plan) {
  const size_t first = plan.counters.size();
  const std::vector<CounterEncodings> counters = distinct_counters(members);
  for (const CounterEncodings& counter : counters) plan.counters.push_back({counter, group});
  for (const ResolvedEvent* event : members) {
    PlannedEvent& planned = *std::ranges::find(plan.events, event->stem, &PlannedEvent::stem);
    planned.group = group;
    for (const CounterEncodings& counter : counters_of(*event)) {
      planned.counters.push_back(
          first + static_cast<size_t>(std::ranges::find(counters, counter) - counters.begin()));
    }
  }
}

}  // namespace

Plan arrange_events(const std::vector<ResolvedEvent>& events, Trials& trials) {
  Plan plan;
  Members hardware;
  Members software;
  for (const ResolvedEvent& event : events) {
    if (event.absent()) {
      plan.missing.push_back({event.name, event.stem, event.reason, event.advice});
    } else {
      plan.events.push_back(describe(event));
      (event.hardware ? hardware : software).push_back(&event);
    }
  }
  add_counters(software, std::nullopt, plan);

  std::vector<Members> groups;
  find_groups(hardware, kAsListed, trials, groups);
  for (const Members& members : groups) {
    add_counters(members, plan.groups.size(), plan);
    plan.groups.push_back(members.front()->stem);
  }
  if (plan.counters.size() > kMaxCounters) {
    throw UsageError(fmt::format("the events need {} counters and the limit is {}; name fewer",
                                 plan.counters.size(), kMaxCounters));
  }
  return plan;
}

std::vector<std::vector<Encoding>> groups_on(const Plan& plan, const std::string& pmu) {
  std::vector<std::vector<Encoding>> groups(plan.groups.size());
  for (const Counter& counter : plan.counters) {
    for (const Encoding& encoding : counter.encodings) {
      if (counter.group && encoding.pmu == pmu) groups[*counter.group].push_back(encoding);
    }
  }
  std::erase_if(groups, [](const auto& group) { return group.empty(); });
  return groups;
}

std::vector<Encoding> counters_on(const Plan& plan, const std::string& pmu) {
  std::vector<Encoding> all;
  for (const auto& group : groups_on(plan, pmu)) all.insert(all.end(), group.begin(), group.end());
  return all;
}

// Groups fit at once if their members would run as one group.
std::vector<Rotation> find_rotations(const Plan& plan, const Machine& machine, Trials& trials) {
  std::vector<Rotation> rotations;
  for (const Pmu& pmu : machine.cores) {
    const size_t groups = groups_on(plan, pmu.name).size();
    if (groups > 1 && !trials.runs(counters_on(plan, pmu.name))) {
      rotations.push_back({pmu.name, groups, pmu.rotation_ms});
    }
  }
  return rotations;
}

}  // namespace pmuscope
