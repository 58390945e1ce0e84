#include "cli/stat/stat_options.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/error.h"
#include "events/names/syntax.h"

namespace pmuscope {
namespace {

// Each cgroup has its own BPF programs, and its own counters on every CPU.
constexpr size_t kMaxStatCgroups = 32;

constexpr std::array<const char*, 3> kDetailedEvents = {
    "L1-dcache-loads,L1-dcache-load-misses,LLC-loads,LLC-load-misses",
    "L1-icache-loads,L1-icache-load-misses,dTLB-loads,dTLB-load-misses,iTLB-loads,iTLB-load-misses",
    "L1-dcache-prefetches,L1-dcache-prefetch-misses"};

// Scripts read the output of -x and -I, so its default events are perf's.
std::string default_events(const StatOptions& options) {
  if (!options.separator && !options.interval) {
    return std::string(kStatEvents) + (options.detail > 0 ? ",branch" : "");
  }
  const Target& target = options.target;
  const bool counts_cpus = !target.has_tasks() && (target.all_cpus || !target.cpus.empty());
  return fmt::format("{},context-switches,cpu-migrations,page-faults,cycles,instructions,branch",
                     counts_cpus ? "cpu-clock" : "task-clock");
}

std::string whole_event_list(const StatOptions& options) {
  std::string list = options.events.value_or(options.topdown ? "" : default_events(options));
  if (options.topdown) list += ",topdown";
  for (size_t i = 0; i < std::min(options.detail, kDetailedEvents.size()); ++i) {
    (list += ',') += kDetailedEvents.at(i);
  }
  return list;
}

void check_measured_part(StatOptions& options) {
  const Target& target = options.target;
  if (options.repeats > 1 && target.command.empty() && !target.duration) {
    throw UsageError("--repeat needs a COMMAND or --duration");
  }
  if (options.warm_ups > 0 && target.command.empty()) {
    throw UsageError(
        "--warmup needs a COMMAND; to leave out the start of a timed run, give --delay");
  }
  if (options.marked) {
    if (target.command.empty() || !options.control.empty() ||
        options.delay.value_or(Duration()) != Duration()) {
      throw UsageError("--marked needs a COMMAND, and takes the place of --control and --delay");
    }
    options.delay.reset();
  } else if (!options.delay && options.control.empty()) {
    throw UsageError("with --delay=-1 nothing would be counted; give --control too, or --marked");
  }
}

void check_output_form(StatOptions& options) {
  if (options.json && (options.separator || options.interval)) {
    throw UsageError("--json is one result for `diff`, so it takes neither -x nor -I; drop one");
  }
  if (options.interval && (options.repeats > 1 || options.warm_ups > 0)) {
    throw UsageError("-I follows one run; drop --repeat and --warmup");
  }
  if (options.intervals > 0 && !options.interval) throw UsageError("--interval-count needs -I");
}

void limit_duration(StatOptions& options) {
  std::optional<Duration>& duration = options.target.duration;
  const auto end_after = [&](Duration counted) {
    duration =
        std::min(duration.value_or(Duration::max()), options.delay.value_or(Duration()) + counted);
  };
  if (options.timeout) end_after(*options.timeout);
  if (options.intervals > 0) end_after(*options.interval * static_cast<int64_t>(options.intervals));
}

// Returns the cgroup of each entry of the list, or one cgroup for all the entries. As in perf, an
// empty name means the whole machine.
std::vector<std::string> cgroup_of_each_entry(const StatOptions& options,
                                              const std::string& typed) {
  const std::vector<CgroupsOfEvents>& uses = options.cgroups;
  if (uses.empty()) return {};
  const bool is_for_all = uses[0].events_before.empty() || uses[0].events_before == typed;
  if (uses.size() == 1 && uses[0].names.size() == 1 && is_for_all) return uses[0].names;

  std::vector<std::string> cgroups;
  for (const CgroupsOfEvents& use : uses) {
    const size_t entries =
        use.events_before.empty() ? 0 : parse_event_list(use.events_before).size();
    if (cgroups.size() + use.names.size() > entries) {
      throw UsageError(
          "-G names more cgroups than there are events before it; give one for all, or one for "
          "each. --for-each-cgroup counts every event in each");
    }
    cgroups.insert(cgroups.end(), use.names.begin(), use.names.end());
    cgroups.resize(entries, use.names.size() == 1 ? use.names[0] : "");
  }
  cgroups.resize(parse_event_list(*options.events).size());
  return cgroups;
}

std::vector<StatPart> parts_of(const StatOptions& options,
                               const std::vector<std::string>& cgroups) {
  std::vector<StatPart> parts;
  const auto part_for = [&](const std::string& cgroup) -> StatPart& {
    const auto is_for_cgroup = [&](const StatPart& part) { return part.target.cgroup == cgroup; };
    if (const auto found = std::ranges::find_if(parts, is_for_cgroup); found != parts.end())
      return *found;
    if (parts.size() == kMaxStatCgroups) {
      throw UsageError(fmt::format(
          "more than {} cgroups are named; `serve` and `top` count them all", kMaxStatCgroups));
    }
    parts.push_back({options.target});
    parts.back().target.cgroup = cgroup;
    parts.back().target.all_cpus |= cgroup.empty();
    return parts.back();
  };
  for (const std::string& cgroup : options.each_cgroup) part_for(cgroup);
  for (size_t i = 0; i < cgroups.size(); ++i) part_for(cgroups[i]).positions.push_back(i);
  if (parts.size() <= 1) return {{parts.empty() ? options.target : parts[0].target}};

  if (options.json) throw UsageError("--json is the result of one cgroup; run `stat` for each");
  return parts;
}

}  // namespace

std::vector<StatPart> resolve_stat_options(StatOptions& options) {
  if (std::ranges::count(std::array{!options.target.cgroup.empty(), !options.cgroups.empty(),
                                    !options.each_cgroup.empty()},
                         true) > 1) {
    throw UsageError("give only one of --cgroup, -G and --for-each-cgroup");
  }
  check_output_form(options);
  limit_duration(options);
  check_measured_part(options);
  Target& target = options.target;
  // With no target and no command, perf counts the whole machine.
  if (target.is_command() && target.command.empty()) target.all_cpus = true;
  const std::string typed = options.events.value_or("");
  options.events = whole_event_list(options);
  return parts_of(options, cgroup_of_each_entry(options, typed));
}

}  // namespace pmuscope
