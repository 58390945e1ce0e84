#include <fmt/core.h>

#include <charconv>
#include <cmath>
#include <memory>

#include "app/command.h"
#include "app/subject_flags.h"
#include "base/error.h"
#include "base/log.h"
#include "stat/stat.h"

namespace pmuscope {
namespace {

constexpr size_t kMaxRepeats = 10'000;

double parse_ops(const std::string& text) {
  constexpr double kMaxOps = 1e18;
  double ops = 0;
  const char* end = text.data() + text.size();
  if (std::from_chars(text.data(), end, ops).ptr != end || !(ops >= 1 && ops <= kMaxOps) ||
      ops != std::floor(ops)) {
    throw UsageError(
        fmt::format("'{}' is not a whole number from 1 to 1e18, like 500 or 1e6", text));
  }
  return ops;
}

}  // namespace

Command stat_command() {
  const auto options = std::make_shared<StatOptions>();
  const auto host = std::make_shared<ServeOptions>();
  return {.name = "stat",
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
