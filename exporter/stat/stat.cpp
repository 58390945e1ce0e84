#include "stat/stat.h"

#include <fmt/core.h>

#include <cstdio>
#include <memory>

#include "base/error.h"
#include "base/output.h"
#include "planning/planner.h"
#include "results/figures.h"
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
  if (options.warm_ups > 0 && subject.command.empty()) {
    throw UsageError("--warmup needs a COMMAND; to leave out the start of a watch, give --delay");
  }
  if (options.marked) {
    if (subject.command.empty() || !options.control.empty() ||
        options.delay.value_or(Duration()) != Duration()) {
      throw UsageError("--marked needs a COMMAND, and takes the place of --control and --delay");
    }
    options.delay.reset();
  } else if (!options.delay && options.control.empty()) {
    throw UsageError("with --delay=-1 nothing would be counted; give --control too, or --marked");
  }
  validate_events(options.events, engine.paths);
}

// The runs of one `stat`, and the one report of them.
class StatRuns {
 public:
  StatRuns(const StatOptions& options, const EngineOptions& host)
      : options_(options),
        host_(host),
        // As with perf, the table leaves standard output to the command.
        output_(options.json || options.subject.command.empty() ? STDOUT_FILENO : STDERR_FILENO,
                options.output) {
    if (options.marked) control_.emplace();
    if (!options.control.empty()) control_.emplace(options.control);
  }

  // Returns the status to exit with.
  int run_all() {
    mention_how_to_stop(options_.subject);
    while (!reported_) {
      try {
        run_once();
      } catch (const Error& error) {
        if (runs_.empty() || reported_) throw;
        tell_user(fmt::format("run {} failed: {}", runs_.size() + 1, error.what()));
        report(/*interrupted=*/true);
        return 1;
      }
    }
    return status_;
  }

 private:
  void run_once() {
    const Subject& subject = options_.subject;
    const bool warms_up = started_++ < options_.warm_ups;
    show_progress(warms_up ? fmt::format("warm-up {} of {}", started_, options_.warm_ups)
                           : fmt::format("run {} of {}", runs_.size() + 1, options_.repeats));
    if (!subject.command.empty()) engine_.reset();  // each run of a command is a new target
    Observation observation(subject, interrupts_, options_.json && output_.is_standard_output());
    if (!engine_) engine_ = start_counting(host_, options_.events, observation.target());
    if (started_ == 1) mention_excluded_cpus(engine_->excluded_cpus());
    StatResult result = count_run(subject, *engine_, observation,
                                  {options_.delay, control_ ? &*control_ : nullptr});
    if (warms_up) {
      const int status = observation.finish();
      if (observation.told_to_stop())
        throw Error("stopped during the warm-up, so there is no result");
      if (status == 0) return;
      throw Error(fmt::format(
          "the command failed in the warm-up, with exit status {}; run it alone to see why",
          status));
    }
    if (!result.ops) result.ops = options_.ops;
    // Part of a run would spoil the mean of whole ones.
    const bool cut_short =
        observation.interrupted() || (subject.command.empty() && observation.exited());
    if (!cut_short && !runs_.empty() && result.ops.has_value() != runs_[0].ops.has_value()) {
      throw Error("only some runs wrote `ops N`; have each one write it");
    }
    if (!cut_short || runs_.empty()) runs_.push_back(std::move(result));
    // Before the command is ended, which may take long.
    if (cut_short || runs_.size() == options_.repeats) {
      report(observation.interrupted() && (subject.duration || !subject.command.empty()));
    }
    const int status = observation.finish();
    if (status_ == 0) status_ = status;
    if (!reported_ && observation.told_to_stop()) report(/*interrupted=*/true);
  }

  void report(bool interrupted) {
    reported_ = true;
    StatResult summary = summarize_runs(runs_);
    summary.interrupted = interrupted;
    show_progress("");
    output_.write_or_show(options_.json ? result_to_json(summary) : format_stat_table(summary));
  }

  void show_progress(const std::string& text) const {
    if (options_.repeats + options_.warm_ups == 1 || ::isatty(STDERR_FILENO) == 0) return;
    std::fputs(("\r\x1b[K" + text + '\r').c_str(), stderr);
  }

  const StatOptions& options_;
  const EngineOptions& host_;
  Output output_;
  Interrupts interrupts_;
  std::optional<ControlChannel> control_;
  std::unique_ptr<Engine> engine_;
  size_t started_ = 0;  // with the warm-ups
  std::vector<StatResult> runs_;
  int status_ = 0;
  bool reported_ = false;
};

}  // namespace

int run_stat(StatOptions options, EngineOptions host) {
  settle_stat_options(options, host);
  return StatRuns(options, host).run_all();
}

}  // namespace pmuscope
