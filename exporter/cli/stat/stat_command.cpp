#include <fmt/core.h>

#include <algorithm>
#include <memory>

#include "base/error.h"
#include "base/text.h"
#include "cli/flags/command.h"
#include "cli/stat/control_channel.h"
#include "cli/stat/perf_flags.h"
#include "cli/stat/stat.h"
#include "cli/target/target_flags.h"

namespace pmuscope {
namespace {

constexpr size_t kMaxRepeats = 10'000;

// Takes a duration, or milliseconds as perf does. Returns nothing for perf's -1.
std::optional<Duration> parse_delay(const std::string& text) {
  const std::optional<int> milliseconds = parse_integer<int>(text);
  if (!milliseconds) return parse_duration(text);
  if (*milliseconds < 0) return std::nullopt;
  return std::chrono::milliseconds(*milliseconds);
}

Flag::Setter set_milliseconds(std::optional<Duration>& target) {
  return [&target](const std::string& text) {
    target = parse_delay(text);
    if (target.value_or(Duration()) < std::chrono::milliseconds(1)) {
      throw UsageError("give 1 millisecond or more");
    }
  };
}

void add_cgroups(const std::string& list, StatOptions& options) {
  const std::string events = options.events.value_or("");
  if (options.cgroups.empty() || options.cgroups.back().events_before != events) {
    options.cgroups.push_back({events});
  }
  std::ranges::move(comma_separated(list), std::back_inserter(options.cgroups.back().names));
}

std::vector<Flag> stat_flags(StatOptions& options) {
  return {
      {.names = "-e,--events,--event",
       .value_name = "LIST",
       .help = fmt::format("Presets and events in perf's syntax (default: {})", kStatEvents),
       .target =
           [&options](const std::string& list) {
             options.events = options.events ? *options.events + ',' + list : list;
           },
       .in_order = true},
      {"--ops", "N", "Operations in one run; adds counts per operation",
       [&options](const std::string& value) { options.ops = parse_ops(value); }},
      {"-r,--repeat", "N", "Run N times, and give mean and spread (default 1)",
       set_count(options.repeats, 1, kMaxRepeats)},
      {"--warmup", "N", "Run COMMAND N times first, and leave those out (default 0)",
       set_count(options.warm_ups, 0, kMaxRepeats)},
      {"--marked", "", "Count only the parts that COMMAND marks through $PMUSCOPE_CONTROL",
       &options.marked},
      {"-D,--delay", "MS", "Begin to count after this many milliseconds; -1 waits for --control",
       [&options](const std::string& value) { options.delay = parse_delay(value); }},
      {"--control", "fifo:CONTROL[,ACK]",
       "Obey enable and disable from a pipe, as perf does; also fd:N[,M]",
       set_text(options.control)},
      duration_flag(options.target, "until Ctrl-C or the process's end"),
      {"--json", "", "Write JSON, which `pmuscope diff` reads", &options.json},
      {"-o,--output", "FILE", "Write to this file", set_text(options.output)},
      {.names = "-d,--detailed",
       .help = "Add events of the data caches; twice, the TLBs; three times, prefetches",
       .target =
           [&options](const std::string& uses) {
             options.detail = 1 + static_cast<size_t>(std::ranges::count(uses, '\0'));
           },
       .repeats = true,
       .is_switch = true},
      {"--topdown", "", "Show what became of the CPU's issue slots, in four shares",
       &options.topdown},
      {"-I,--interval-print", "MS", "Print the counts of each interval as it ends",
       set_milliseconds(options.interval)},
      {"--interval-count", "N", "Stop after N intervals",
       set_count(options.intervals, 1, 1'000'000)},
      {"--timeout", "MS", "Stop after counting for this long", set_milliseconds(options.timeout)},
      {"-x,--field-separator", "TEXT", "Write perf's fields, with this between them",
       [&options](const std::string& text) { options.separator = text == "\\t" ? "\t" : text; }},
      {.names = "-B,--big-num",
       .help = "Accepted for compatibility with perf; digits are always grouped",
       .target = [](const std::string& /*on*/) {},
       .is_switch = true},
      {.names = "-G",
       .value_name = "LIST",
       .help = "A cgroup for the events before it, or one for each",
       .target = [&options](const std::string& list) { add_cgroups(list, options); },
       .in_order = true},
      {"--for-each-cgroup", "LIST", "Count every event for each of these cgroups",
       [&options](const std::string& list) { options.each_cgroup = comma_separated(list); }},
  };
}

}  // namespace

Command stat_command() {
  const auto options = std::make_shared<StatOptions>();
  const auto host = std::make_shared<HostOptions>();
  return {.name = "stat",
          .summary = "Count events once, for a command, processes, a cgroup or CPUs",
          .flags = with_target_flags(stat_flags(*options), options->target, *host),
          .run =
              [options, host] {
                host->configure_log();
                return run_stat(*options, host->host);
              },
          .runs_a_program = true,
          .way_for_perfs_flag = way_for_perfs_flag};
}

}  // namespace pmuscope
