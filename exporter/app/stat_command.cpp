#include <fmt/core.h>

#include <memory>

#include "app/command.h"
#include "app/subject_flags.h"
#include "base/log.h"
#include "base/text.h"
#include "stat/control_channel.h"
#include "stat/stat.h"

namespace pmuscope {
namespace {

constexpr size_t kMaxRepeats = 10'000;

// perf's form: milliseconds, or -1 for none.
std::optional<Duration> parse_delay(const std::string& text) {
  const std::optional<int> milliseconds = parse_integer<int>(text);
  if (!milliseconds) return parse_duration(text);
  if (*milliseconds < 0) return std::nullopt;
  return std::chrono::milliseconds(*milliseconds);
}

}  // namespace

Command stat_command() {
  const auto options = std::make_shared<StatOptions>();
  const auto host = std::make_shared<ServeOptions>();
  return {
      .name = "stat",
      .summary = "Count events once, for a command, a process or a cgroup",
      .flags = with_subject_flags(
          {
              {"-e,--events", "LIST",
               fmt::format("Presets and events in perf's syntax (default: {})", kStatEvents),
               set_text(options->events)},
              {"--ops", "N", "Operations in one run; adds counts per operation",
               [options](const std::string& value) { options->ops = parse_ops(value); }},
              {"-r,--repeat", "N", "Run N times, and give mean and spread (default 1)",
               set_count(options->repeats, 1, kMaxRepeats)},
              {"--warmup", "N", "Run COMMAND N times first, and leave those out (default 0)",
               set_count(options->warm_ups, 0, kMaxRepeats)},
              {"--marked", "", "Count only the parts that COMMAND marks through $PMUSCOPE_CONTROL",
               &options->marked},
              {"-D,--delay", "MS",
               "Begin to count after this many milliseconds; -1 waits for --control",
               [options](const std::string& value) { options->delay = parse_delay(value); }},
              {"--control", "fifo:CONTROL[,ACK]",
               "Obey enable and disable from a pipe, as perf does; also fd:N[,M]",
               set_text(options->control)},
              duration_flag(options->subject, "until Ctrl-C or the process's end"),
              {"--json", "", "Write JSON, which `pmuscope diff` reads", &options->json},
              {"-o,--output", "FILE", "Write to this file", set_text(options->output)},
          },
          options->subject, *host),
      .run =
          [options, host] {
            log::configure(host->log_level, host->log_format);
            return run_stat(*options, host->engine);
          },
      .runs_a_program = true};
}

}  // namespace pmuscope
