#include "stat/stat.h"

#include <fmt/core.h>

#include <memory>

#include "base/error.h"
#include "base/output.h"
#include "engine/engine.h"
#include "engine/host_summary.h"
#include "planning/planner.h"
#include "results/from_totals.h"
#include "results/result_json.h"
#include "results/stat_table.h"
#include "subject/observation.h"

namespace pmuscope {
namespace {

// Those past it are counted all the same, unless the kernel withholds their switches.
constexpr size_t kMaxStatThreads = 8192;

std::unique_ptr<Engine> start_engine(EngineOptions options, const Target& target) {
  options.target = target;
  auto engine = std::make_unique<Engine>(std::move(options));
  engine->start();
  return engine;
}

StatResult count_run(const StatOptions& options, Engine& engine, Observation& observation) {
  const std::shared_ptr<const Report> before = engine.collect();
  observation.begin();
  while (observation.wait(std::chrono::hours(1))) {
  }
  const std::shared_ptr<const Report> report = engine.collect();
  if (report->unfollowed_children > 0) {
    tell_user(fmt::format("warning: {} children were not counted, as too many lived at once",
                          report->unfollowed_children));
  }
  StatResult result = result_of(engine.plan(), growth_between(*before, *report));
  result.kernel = kernel_release();
  result.target = options.subject.describe();
  result.ops = options.ops;
  result.exit_status = observation.own_status();
  // What was running already was counted from one collection to the other.
  result.elapsed_seconds =
      Measure{options.subject.command.empty() ? to_seconds(report->time - before->time)
                                              : observation.seconds()};
  return result;
}

void settle_stat_options(StatOptions& options, EngineOptions& engine) {
  Subject& subject = options.subject;
  subject.settle(engine.cgroupfs);
  if (options.repeats > 1 && subject.command.empty() && !subject.duration) {
    throw UsageError("--repeat needs a COMMAND or --duration");
  }
  engine.events = options.events;
  validate_events(engine.events, engine.paths);
  engine.budget.reset();
  engine.process_by = PMU_BY_NONE;
  engine.ledger.processes = false;
  engine.filter.depth = 0;
  engine.max_threads = kMaxStatThreads;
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
    if (!engine) engine = start_engine(host, observation.target());
    if (run == 1) mention_excluded_cpus(engine->excluded_cpus());
    StatResult result = count_run(options, *engine, observation);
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
