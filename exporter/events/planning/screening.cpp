#include "events/planning/screening.h"

#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <map>
#include <set>
#include <system_error>

#include "events/planning/grouping.h"

namespace pmuscope {
namespace {

struct Fault {
  std::string reason;
  std::string advice;
};

// The minimum that a working counter shows for the known loop, far below what any real CPU gives.
// The loop can judge only the events below, so the minimum is 0 for all others.
uint64_t min_expected_count(const std::string& name) {
  static const std::map<std::string, uint64_t> least = {{"cycles", kLoopIterations / 10},
                                                        {"ref-cycles", kLoopIterations / 100},
                                                        {"instructions", kLoopIterations},
                                                        {"branches", kLoopIterations / 10},
                                                        {"L1-dcache-loads", kLoopIterations / 10},
                                                        {"stalled-cycles-frontend", 1},
                                                        {"stalled-cycles-backend", 1},
                                                        {"dtlb-walks", 1},
                                                        {"dTLB-load-misses", 1},
                                                        {"itlb-walks", 1},
                                                        {"iTLB-load-misses", 1}};
  const auto found = least.find(name);
  return found == least.end() ? 0 : found->second;
}

uint64_t min_expected_count(const ResolvedEvent& event, const Form& form) {
  const Encoding& encoding = form.parts[0].encoding;
  return encoding.exclude_user || encoding.exclude_host ? 0 : min_expected_count(event.known_as);
}

std::optional<uint64_t> count_alone(const Encoding& encoding, Trials& trials) {
  const std::vector<uint64_t> counts = trials.count_known_loop({encoding});
  return counts.empty() ? std::nullopt : std::optional(counts[0]);
}

Fault refusal(int error) {
  const std::string cause = std::generic_category().message(error);
  if (error == EBUSY) {
    return {"never_scheduled",
            fmt::format("another program has exclusive use of the PMU ({}); stop it", cause)};
  }
  return {"not_supported", fmt::format("this CPU or its driver has no such event ({}); `pmuscope "
                                       "events` lists others",
                                       cause)};
}

class Screen {
 public:
  Screen(const Machine& machine, Trials& trials) : machine_(machine), trials_(trials) {}

  std::optional<Fault> fault_of(const ResolvedEvent& event, Form& form) {
    // First the events that cannot be counted all the time.
    if (event.needs_slots()) {
      return Fault{
          "not_supported",
          "each read of this event stops the PMU, so only `stat` counts it; use the preset "
          "`topdown` here"};
    }
    if (event.name.starts_with("sched:sched_stat_")) {
      return Fault{
          "not_supported",
          "it counts nanoseconds and not hits, so its cost cannot be known; task-clock and "
          "runqueue-wait have those times"};
    }
    // The kernel must accept the event.
    retry_without_guests(event, form);
    std::erase_if(form.parts, [&](const Form::Part& part) {
      return part.optional && trials_.open_error(part.encoding) != 0;
    });
    std::vector<Encoding> group;
    for (const Form::Part& part : form.parts) {
      if (const int error = trials_.open_error(part.encoding)) return refusal(error);
      group.push_back(part.encoding);
    }
    if (!event.hardware) return std::nullopt;
    // A hardware event must also get a counter, and that counter must count.
    if (!trials_.runs(group)) {
      return Fault{"never_scheduled",
                   "it opens but never gets a counter, because all are in use; stop the other "
                   "profiler, or free one with `sysctl kernel.nmi_watchdog=0`"};
    }
    const uint64_t least = min_expected_count(event, form);
    if (least > 0 ? counts_too_little(group[0], least) : is_dead(form.pmu())) {
      return Fault{"not_counting",
                   "the PMU says that it is running but counted almost nothing in a loop of known "
                   "length; in a virtual machine, have the hypervisor pass the counters through"};
    }
    return std::nullopt;
  }

 private:
  // Retries with guests excluded, as perf does. Apple's PMU cannot count guests, and no PMU can
  // while KVM has handed it to a guest (a mediated PMU).
  void retry_without_guests(const ResolvedEvent& event, Form& form) {
    if (!event.hardware || event.names_host_or_guest) return;
    for (Form::Part& part : form.parts) {
      if (!part.encoding.exclude_guest && trials_.open_error(part.encoding) == EOPNOTSUPP)
        part.leave_out_guests();
    }
  }

  bool counts_too_little(const Encoding& encoding, uint64_t least) {
    return count_alone(encoding, trials_).value_or(least) < least;
  }

  // Whether the PMU fails to count even cycles and instructions. This decides for events that the
  // known loop may not cause.
  bool is_dead(const std::string& pmu) {
    const auto [entry, is_new] = dead_.try_emplace(pmu, false);
    if (!is_new) return entry->second;
    for (ResolvedEvent& reference : resolve_events("cycles,instructions", machine_)) {
      for (Form& form : reference.forms) {
        if (form.pmu() != pmu) continue;
        retry_without_guests(reference, form);
        const std::optional<uint64_t> count = count_alone(form.parts[0].encoding, trials_);
        if (!count) continue;
        entry->second = *count < min_expected_count(reference.known_as);
        if (!entry->second) return false;
      }
    }
    return entry->second;
  }

  const Machine& machine_;
  Trials& trials_;
  std::map<std::string, bool> dead_;
};

// Whether a part of the form counts in the known loop alone, but not beside the counters in
// `together`. `counts` holds the results of running those counters together.
bool counts_only_alone(const ResolvedEvent& event, const Form& form,
                       const std::vector<Encoding>& together, const std::vector<uint64_t>& counts,
                       Trials& trials) {
  constexpr uint64_t kMinCountAlone = 100;  // a fall from this many to zero is not chance
  for (const Form::Part& part : form.parts) {
    const auto place =
        static_cast<size_t>(std::ranges::find(together, part.encoding) - together.begin());
    if (place >= counts.size()) continue;
    const uint64_t least = &part == &form.parts.front() ? min_expected_count(event, form) : 0;
    if (counts[place] < least) return true;
    if (counts[place] == 0 && count_alone(part.encoding, trials).value_or(0) >= kMinCountAlone)
      return true;
  }
  return false;
}

bool drop_if_broken(size_t topdown_set, std::vector<ResolvedEvent>& events, const Plan& plan) {
  std::optional<Fault> fault;
  std::set<std::optional<size_t>> groups;
  for (const ResolvedEvent& event : events) {
    if (event.topdown_set != topdown_set) continue;
    if (event.absent()) {
      fault = Fault{event.reason, event.advice};
    } else {
      groups.insert(std::ranges::find(plan.events, event.stem, &PlannedEvent::stem)->group);
    }
  }
  if (groups.empty() || (groups.size() == 1 && !fault)) return false;
  if (!fault) {
    fault = Fault{"never_scheduled",
                  "top-down's events must count at once, and too few counters are free; stop other "
                  "profilers, or free one with `sysctl kernel.nmi_watchdog=0`"};
  }
  for (ResolvedEvent& event : events) {
    if (event.topdown_set != topdown_set) continue;
    event.forms.clear();
    event.reason = fault->reason;
    event.advice = fault->advice;
  }
  return true;
}

}  // namespace

void screen_events(std::vector<ResolvedEvent>& events, const Machine& machine, Trials& trials) {
  Screen screen(machine, trials);
  for (ResolvedEvent& event : events) {
    std::vector<Form> working;
    for (Form& form : event.forms) {
      if (const std::optional<Fault> fault = screen.fault_of(event, form)) {
        event.reason = fault->reason;
        event.advice = fault->advice;
      } else {
        working.push_back(std::move(form));
      }
    }
    event.forms = std::move(working);
  }
}

bool drop_broken_topdown(std::vector<ResolvedEvent>& events, const Plan& plan) {
  return std::ranges::any_of(events, [&](const ResolvedEvent& event) {
    return event.topdown_set != 0 && drop_if_broken(event.topdown_set, events, plan);
  });
}

// This can judge an event that has a minimum count, or one that the known loop causes at least
// kMinCountAlone times. It misses a fake counter that is used only when two groups, or another
// program's events, share the PMU.
//
// Splitting the group would not help, since the kernel would put the smaller groups on the same
// counters.
bool drop_form_that_counts_only_alone(std::vector<ResolvedEvent>& events, const Plan& plan,
                                      const Machine& machine, Trials& trials) {
  for (const Pmu& pmu : machine.cores) {
    const bool rotates = std::ranges::count(plan.rotations, pmu.name, &Rotation::pmu) > 0;
    std::vector<std::vector<Encoding>> scheduled_sets = groups_on(plan, pmu.name);
    if (!rotates) scheduled_sets.assign(1, counters_on(plan, pmu.name));
    for (const std::vector<Encoding>& together : scheduled_sets) {
      if (together.size() < 2) continue;
      const std::vector<uint64_t> counts = trials.count_known_loop(together);
      for (auto event = events.rbegin(); event != events.rend(); ++event) {
        const auto fails_together = [&](const Form& form) {
          return counts_only_alone(*event, form, together, counts, trials);
        };
        if (std::erase_if(event->forms, fails_together) == 0) continue;
        event->reason = "not_counting";
        event->advice =
            "it counts alone but not beside the other events, as when a hypervisor backs fewer "
            "counters than it shows; count fewer events, or have the hypervisor back them all";
        return true;
      }
    }
  }
  return false;
}

}  // namespace pmuscope
