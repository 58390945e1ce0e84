#include "cli/stat/counting_way.h"

#include <fmt/core.h>
#include <linux/capability.h>
#include <sched.h>

#include <algorithm>

#include "base/capabilities.h"
#include "base/text.h"
#include "cli/stat/hook_counter.h"
#include "cli/stat/perf_counter.h"
#include "events/names/catalog.h"

namespace pmuscope {
namespace {

bool may_use_hooks(const HostPaths& paths) {
  return (has_capability(CAP_SYS_ADMIN) || has_capability(CAP_BPF)) &&
         may_count_kernel({.cpu = ::sched_getcpu()}, paths);
}

bool needs_hooks(const ResolvedEvent& event) {
  return event.source != nullptr && !event.source->perf_config;
}

// Whether perf, lacking privilege, would count it in user mode instead.
bool includes_kernel(const ResolvedEvent& event) {
  if (needs_hooks(event) || event.name == kDurationEvent || event.name == kUserTimeEvent)
    return false;
  if (event.forms.empty()) return !event.stem.ends_with("_u") && !event.stem.ends_with("_k");
  const Encoding& encoding = event.forms[0].parts[0].encoding;
  return !encoding.exclude_kernel && !encoding.exclude_user;
}

std::string in_user_mode(const std::string& name, bool is_tracepoint) {
  const bool has_modifiers = std::ranges::count(name, ':') > (is_tracepoint ? 1 : 0);
  return name + (has_modifiers || name.find('/') != std::string::npos ? "u" : ":u");
}

void leave_out_kernel(ResolvedEvent& event) {
  for (Form& form : event.forms) {
    for (Form::Part& part : form.parts) {
      part.encoding.exclude_kernel = true;
      if (!is_time(event.source)) part.text += ":u";
    }
  }
  if (is_time(event.source)) return;  // a clock runs on in the kernel
  event.name = in_user_mode(event.name, event.is_tracepoint());
  event.stem += "_u";
  if (!event.absent())
    event.advice = "without CAP_PERFMON, only user mode is counted, in which no switch happens";
}

double seconds_in(const timeval& time) {
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_usec) * 1e-6;
}

}  // namespace

CountingWay::CountingWay(Target target, Host host, std::string events)
    : target_(std::move(target)),
      host_(std::move(host)),
      events_(std::move(events)),
      machine_(read_machine(host_.paths)),
      entries_(resolve_entries(events_, machine_)) {
  merge_entries(entries_);  // which refuses two events with one stem
  const bool suits_hooks = std::ranges::none_of(entries_, [](const ListedEntry& entry) {
    return entry.event.is_tracepoint() || entry.event.needs_slots();
  });
  uses_hooks_ = !target_.cgroup.empty() ||
                (!target_.is_whole_cpus() && suits_hooks && may_use_hooks(host_.paths));
  user_mode_only_ =
      !uses_hooks_ && !target_.is_whole_cpus() && !may_count_kernel({.pid = 0}, host_.paths);
  if (uses_hooks_) {
    if (target_.cpus.empty()) {
      mention_excluded_cpus(host_.excluded_cpus());
    }
    return;
  }
  std::erase_if(entries_, [](const ListedEntry& entry) {
    return entry.is_expanded && needs_hooks(entry.event);
  });
}

std::vector<ResolvedEvent> CountingWay::events_for_perf() const {
  std::vector<ResolvedEvent> listed = resolve_events("task-clock,context-switches", machine_);
  for (const ListedEntry& entry : entries_) listed.push_back(entry.event);
  std::vector<ResolvedEvent> events;
  for (ResolvedEvent& event : listed) {
    if (needs_hooks(event)) {
      event.reason = "not_supported";
      event.advice =
          "only pmuscope's hooks count it, which take privilege and a target other than -a or -C, "
          "and are not used beside a tracepoint";
    } else if (has_hook(event.source)) {
      const bool is_cpus_clock = is_time(event.source) && target_.is_whole_cpus();
      if (is_cpus_clock) event.name = "cpu-clock";
      const uint64_t config =
          is_cpus_clock ? uint64_t{PERF_COUNT_SW_CPU_CLOCK} : *event.source->perf_config;
      event.forms = {
          {.parts = {{{"software", PERF_TYPE_SOFTWARE, config}, "generic:" + event.name}}}};
    }
    if (user_mode_only_ && includes_kernel(event)) leave_out_kernel(event);
    if (std::ranges::count(events, event.stem, &ResolvedEvent::stem) == 0) {
      events.push_back(std::move(event));
    }
  }
  return events;
}

std::vector<EventTarget> CountingWay::places_for_perf(const TargetRun& target_run) const {
  std::vector<EventTarget> places;
  if (target_.is_whole_cpus()) {
    for (const int cpu : host_.included_cpus()) {
      places.push_back({.cpu = cpu});
    }
  }
  if (target_.is_command()) places.push_back({.pid = target_run.child()});
  for (const pid_t thread : target_.threads) places.push_back({.pid = thread});
  for (const pid_t process : target_.pids) {
    for (const std::string& thread : directory_names(fmt::format("/proc/{}/task", process))) {
      places.push_back({.pid = parse_integer<pid_t>(thread).value_or(process)});
    }
  }
  return places;
}

void CountingWay::forget_command() {
  if (target_.is_command()) counter_.reset();
}

SpanCounter& CountingWay::prepare(const TargetRun& target_run) {
  if (counter_) return *counter_;
  if (uses_hooks_) {
    counter_ =
        std::make_unique<HookCounter>(host_, events_, target_.task_filter(target_run.child()));
  } else {
    counter_ = std::make_unique<PerfCounter>(events_for_perf(), places_for_perf(target_run),
                                             target_.is_command(), machine_, host_.paths);
  }
  return *counter_;
}

std::vector<ShownEvent> CountingWay::shown(const std::vector<size_t>& places) const {
  std::vector<ShownEvent> rows;
  for (const ListedEntry& entry : entries_) {
    if (!places.empty() && std::ranges::count(places, entry.place) == 0) continue;
    const ResolvedEvent& event = entry.event;
    ShownEvent& row = rows.emplace_back(ShownEvent{entry.label, event.stem});
    if (!user_mode_only_ || !includes_kernel(event)) continue;
    row.label = in_user_mode(row.label, event.is_tracepoint());
    if (!is_time(event.source)) row.stem += "_u";
  }
  return rows;
}

void CountingWay::add_times(StatResult& result, const std::optional<rusage>& usage) const {
  const auto set = [&](const std::string& stem, double value, const char* encoding) {
    const auto event = std::ranges::find(result.events, stem, &EventCount::stem);
    if (event == result.events.end()) return;
    *event = {event->stem, event->name, Measure{value}, 1, encoding};
  };
  for (const ListedEntry& entry : entries_) {
    const std::string& stem = entry.event.stem;
    if (entry.event.name.starts_with(kDurationEvent) && result.elapsed_seconds) {
      set(stem, result.elapsed_seconds->value * 1e9, "clock:elapsed");
    } else if (entry.event.name.starts_with(kUserTimeEvent) && usage) {
      set(stem, seconds_in(usage->ru_utime) * 1e9, "rusage:utime");
    } else if (lower_case(entry.label) == "system_time" && usage) {
      set(stem, seconds_in(usage->ru_stime), "rusage:stime");
    }
  }
}

}  // namespace pmuscope
