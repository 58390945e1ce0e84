#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <memory>

#include "app/command.h"
#include "app/host_summary.h"
#include "app/observation.h"
#include "app/output.h"
#include "base/error.h"
#include "engine/engine.h"
#include "planning/planner.h"
#include "results/result_json.h"
#include "results/stat_table.h"

namespace pmuscope {
namespace {

constexpr size_t kMaxRepeats = 10'000;
// Those past it are counted all the same, unless the kernel withholds their switches.
constexpr size_t kMaxStatThreads = 8192;
constexpr const char* kStatEvents = "default,cpu-migrations";

struct StatOptions {
  Subject subject;
  std::string events = kStatEvents;
  std::optional<double> ops;
  size_t repeats = 1;
  bool json = false;
  std::string output;
};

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

EventCount count_of(const Plan& plan, size_t index, const Totals& totals) {
  const PlannedEvent& planned = plan.events[index];
  std::vector<std::string> encodings;
  std::vector<std::string> pmus;
  for (const EventOrigin& origin : planned.origins) {
    pmus.push_back(origin.pmu);
    encodings.push_back(origin.pmu + ':' + origin.encoding);
  }
  EventCount event{.stem = planned.stem,
                   .name = planned.name,
                   .coverage = 1,
                   .encoding = fmt::format("{}", fmt::join(encodings, " "))};
  const std::optional<double> total = totals.events[index];
  if (planned.group) {
    const double cpu_ns = totals.events[0].value_or(0);
    const double counted_ns = totals.counted_ns[*planned.group];
    if (!total || counted_ns <= 0) {
      event.reason = "never_scheduled";
      event.advice = cpu_ns > 0
                         ? "no counter was free long enough; run longer or count fewer events"
                         : "the target did not run";
      return event;
    }
    if (pmus.size() < plan.core_types) event.only_on = fmt::format("{}", fmt::join(pmus, " and "));
    // A group's two times are not updated at quite the same moment.
    constexpr double kWhole = 0.99;
    if (counted_ns < cpu_ns * kWhole) event.coverage = counted_ns / cpu_ns;
  }
  event.count =
      Measure{total.value_or(0) * planned.scale / (planned.source == Source::kCpuTime ? 1e9 : 1)};
  return event;
}

StatResult result_of(const Plan& plan, const Totals& totals) {
  StatResult result{.cpu_model = plan.cpu_model, .kernel = kernel_release()};
  for (size_t i = 0; i < plan.events.size(); ++i)
    result.events.push_back(count_of(plan, i, totals));
  for (const MissingEvent& event : plan.missing) {
    result.events.push_back(
        {.stem = event.stem, .name = event.name, .reason = event.reason, .advice = event.advice});
  }
  return result;
}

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
  result.target = options.subject.describe();
  result.ops = options.ops;
  result.exit_status = observation.own_status();
  // What was running already was counted from one collection to the other.
  result.elapsed_seconds =
      Measure{options.subject.command.empty() ? to_seconds(report->time - before->time)
                                              : observation.seconds()};
  return result;
}

void settle_stat_options(StatOptions& options) {
  Subject& subject = options.subject;
  subject.settle();
  if (options.repeats > 1 && subject.command.empty() && !subject.duration) {
    throw UsageError("--repeat needs a COMMAND or --duration");
  }
  EngineOptions& engine = subject.host.engine;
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

int run_stat(StatOptions& options) {
  settle_stat_options(options);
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
    if (!engine) engine = start_engine(subject.host.engine, observation.target());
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

}  // namespace

Command stat_command() {
  const auto options = std::make_shared<StatOptions>();
  return {.name = "stat",
          .summary = "Count events once, for a command, a process or a cgroup",
          .flags = options->subject.flags({
              {"-e,--events", "LIST",
               fmt::format("Presets and events in perf's syntax (default: {})", kStatEvents),
               set_text(options->events)},
              {"--ops", "N", "Operations in one run; adds counts per operation",
               [options](const std::string& value) { options->ops = parse_ops(value); }},
              {"-r,--repeat", "N", "Run N times, and give mean and spread (default 1)",
               set_count(options->repeats, 1, kMaxRepeats)},
              options->subject.duration_flag("until Ctrl-C or the process's end"),
              {"--json", "", "Write JSON, which `pmuscope diff` reads", &options->json},
              {"-o,--output", "FILE", "Write to this file", set_text(options->output)},
          }),
          .run = [options] { return run_stat(*options); },
          .runs_a_program = true};
}

}  // namespace pmuscope
