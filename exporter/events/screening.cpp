#include "events/screening.h"

#include <fmt/core.h>

#include <cerrno>
#include <map>
#include <system_error>

namespace pmuscope {
namespace {

struct Fault {
  std::string reason;
  std::string advice;
};

// The least that a working counter shows for the known loop, far below what any CPU gives.
// 0 for events that the loop need not cause.
uint64_t least_count(const std::string& name) {
  static const std::map<std::string, uint64_t> least = {{"cycles", kLoopTurns / 10},
                                                        {"ref-cycles", kLoopTurns / 100},
                                                        {"instructions", kLoopTurns},
                                                        {"branches", kLoopTurns / 10},
                                                        {"L1-dcache-loads", kLoopTurns / 10},
                                                        {"stalled-cycles-frontend", 1},
                                                        {"stalled-cycles-backend", 1},
                                                        {"dtlb-walks", 1},
                                                        {"dTLB-load-misses", 1},
                                                        {"itlb-walks", 1},
                                                        {"iTLB-load-misses", 1}};
  const auto found = least.find(name);
  return found == least.end() ? 0 : found->second;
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
    std::erase_if(form.parts, [&](const Form::Part& part) {
      return part.optional && trials_.open_error(part.encoding) != 0;
    });
    std::vector<Encoding> group;
    for (const Form::Part& part : form.parts) {
      if (const int error = trials_.open_error(part.encoding)) return refusal(error);
      group.push_back(part.encoding);
    }
    if (!event.hardware) return std::nullopt;
    if (!trials_.runs(group)) {
      return Fault{"never_scheduled",
                   "it opens but never gets a counter, because others hold them; stop the other "
                   "profiler, or free one with `sysctl kernel.nmi_watchdog=0`"};
    }
    const uint64_t least = group[0].exclude_user ? 0 : least_count(event.known_as);
    if (least > 0 ? counts_too_little(group[0], least) : is_dead(form.pmu())) {
      return Fault{"not_counting",
                   "the PMU says that it is running but counted almost nothing in a loop of known "
                   "length; in a virtual machine, have the hypervisor pass the counters through"};
    }
    return std::nullopt;
  }

 private:
  bool counts_too_little(const Encoding& encoding, uint64_t least) {
    return trials_.count_known_loop(encoding).value_or(least) < least;
  }

  // Speaks for the events that the known loop cannot judge.
  bool is_dead(const std::string& pmu) {
    const auto [entry, is_new] = dead_.try_emplace(pmu, false);
    if (!is_new) return entry->second;
    for (const ResolvedEvent& witness : resolve_events("cycles,instructions", machine_)) {
      for (const Form& form : witness.forms) {
        if (form.pmu() != pmu) continue;
        const std::optional<uint64_t> count = trials_.count_known_loop(form.parts[0].encoding);
        if (!count) continue;
        entry->second = *count < least_count(witness.known_as);
        if (!entry->second) return false;
      }
    }
    return entry->second;
  }

  const Machine& machine_;
  Trials& trials_;
  std::map<std::string, bool> dead_;
};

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

}  // namespace pmuscope
