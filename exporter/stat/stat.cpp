#include "stat/stat.h"

#include <fmt/core.h>

#include <memory>

#include "base/error.h"
#include "base/output.h"
#include "planning/planner.h"
#include "results/result_json.h"
#include "results/stat_table.h"
#include "stat/counted_run.h"

namespace pmuscope {
namespace {

void settle_stat_options(StatOptions& options, EngineOptions& engine) {
  Subject& subject = options.subject;
  subject.settle(engine.cgroupfs);
  if (options.repeats > 1 && subject.command.empty() && !subject.duration) {
    throw UsageError("--repeat needs a COMMAND or --duration");
  }
  validate_events(options.events, engine.paths);
}

void show_progress(const StatOptions& options, const std::string& text) {
  if (options.repeats > 1 && ::isatty(STDERR_FILENO) != 0) fmt::print(stderr, "\r\x1b[K{}\r", text);
}

}  // namespace

int run_stat(StatOptions options, EngineOptions host) {
  settle_stat_options(options, host);
  const Subject& subject = options.subject;
  // As with perf, the table leaves standard output to the command.
  Output output(options.json || subject.command.empty() ? STDOUT_FILENO : STDERR_FILENO,
                options.output);
  const Interrupts interrupts;
  mention_how_to_stop(subject);
  std::vector<StatResult> runs;
  std::unique_ptr<Engine> engine;
  int status = 0;
  for (size_t run = 1;; ++run) {
    show_progress(options, fmt::format("run {} of {}", run, options.repeats));
    if (!subject.command.empty()) engine.reset();  // each run of a command is a new target
    Observation observation(subject, interrupts, options.json && output.is_standard_output());
    if (!engine) engine = start_counting(host, options.events, observation.target());
    if (run == 1) mention_excluded_cpus(engine->excluded_cpus());
    StatResult result = count_run(subject, *engine, observation);
    result.ops = options.ops;
    // Part of a run would spoil the mean of whole ones.
    const bool cut_short =
        observation.interrupted() || (subject.command.empty() && observation.exited());
    if (!cut_short || runs.empty()) runs.push_back(std::move(result));
    const bool is_last = run == options.repeats || cut_short;
    if (is_last) {
      StatResult combined = combine_runs(runs);
      combined.interrupted =
          observation.interrupted() && (subject.duration || !subject.command.empty());
      show_progress(options, "");
      output.write(options.json ? result_to_json(combined) : format_stat_table(combined));
    }
    const int run_status = observation.finish();
    if (status == 0) status = run_status;
    if (is_last) return status;
  }
}

}  // namespace pmuscope
