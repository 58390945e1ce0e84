#include "cli/stat/stat.h"

#include <fmt/chrono.h>
#include <fmt/core.h>

#include <cstdio>
#include <deque>
#include <utility>

#include "base/error.h"
#include "base/output.h"
#include "cli/results/figures.h"
#include "cli/results/result_json.h"
#include "cli/stat/counted_run.h"
#include "cli/stat/stat_table.h"
#include "cli/stat/target_counter.h"

namespace pmuscope {
namespace {

// As in perf, standard output is left to the command, and -x and -I write to standard error.
int stream_for(const StatOptions& options) {
  const bool like_perf = options.separator || options.interval || !options.target.command.empty();
  return like_perf && !options.json ? STDERR_FILENO : STDOUT_FILENO;
}

// Does all the runs of one `stat`, and writes their report.
class StatRuns {
 public:
  StatRuns(const StatOptions& options, std::deque<TargetCounter> counters)
      : options_(options),
        output_(stream_for(options), options.output),
        counters_(std::move(counters)),
        target_(counters_[0].target()),
        results_(counters_.size()) {
    if (options.marked) control_.emplace();
    if (!options.control.empty()) control_.emplace(options.control);
    // perf begins its files with these two lines, so scripts expect to skip them.
    if (!options.output.empty() && (options.separator || options.interval)) {
      heading_ = fmt::format("# started on {:%c}\n\n", fmt::localtime(std::time(nullptr)));
    }
    if (options.interval && !options.separator) heading_ += kIntervalHeading;
  }

  // Returns the status to exit with.
  int run_all() {
    if (!options_.interval) mention_how_to_stop(target_);
    while (!reported_) {
      try {
        run_once();
      } catch (const Error& error) {
        if (runs() == 0 || reported_) throw;
        tell_user(fmt::format("run {} failed: {}", runs() + 1, error.what()));
        report(/*interrupted=*/true);
        return 1;
      }
    }
    return status_;
  }

 private:
  size_t runs() const { return results_[0].size(); }

  void run_once() {
    const bool warms_up = started_++ < options_.warm_ups;
    show_progress(warms_up ? fmt::format("warm-up {} of {}", started_, options_.warm_ups)
                           : fmt::format("run {} of {}", runs() + 1, options_.repeats));
    for (TargetCounter& counter : counters_) counter.forget_command();
    TargetRun target_run(target_, interrupts_, options_.json && output_.is_standard_output());
    const MeasuredPart part{options_.delay, control_ ? &*control_ : nullptr, options_.interval,
                            std::bind_front(&StatRuns::write, this)};
    std::vector<StatResult> run = count_run(counters_, target_run, part);
    if (warms_up) {
      const int status = target_run.finish();
      if (target_run.told_to_stop())
        throw Error("stopped during the warm-up, so there is no result");
      if (status == 0) return;
      throw Error(fmt::format(
          "the command failed in the warm-up, with exit status {}; run it alone to see why",
          status));
    }
    // Part of a run would spoil the mean of whole ones.
    const bool cut_short =
        target_run.interrupted() || (target_.command.empty() && target_run.exited());
    if (!cut_short || runs() == 0) keep(std::move(run));
    // Report before ending the command, which may take a long time.
    if (cut_short || runs() == options_.repeats) {
      report(target_run.interrupted() && (target_.duration || !target_.command.empty()));
    }
    const int status = target_run.finish();
    if (status_ == 0) status_ = status;
    if (!reported_ && target_run.told_to_stop()) report(/*interrupted=*/true);
  }

  void keep(std::vector<StatResult> run) {
    for (size_t i = 0; i < run.size(); ++i) {
      if (!run[i].ops) run[i].ops = options_.ops;
      if (!results_[i].empty() && run[i].ops.has_value() != results_[i][0].ops.has_value()) {
        throw Error("only some runs wrote `ops N`; have each one write it");
      }
      results_[i].push_back(std::move(run[i]));
    }
  }

  void report(bool interrupted) {
    reported_ = true;
    if (options_.interval) return;
    std::vector<StatResult> summaries;
    for (const std::vector<StatResult>& each : results_) {
      summaries.push_back(summarize_runs(each));
      summaries.back().interrupted = interrupted;
    }
    show_progress("");
    write(std::nullopt, summaries);
  }

  // `seconds` is given for an interval of -I, and is the time at its end.
  void write(std::optional<double> seconds, const std::vector<StatResult>& results) {
    std::string text = std::exchange(heading_, {});
    for (size_t i = 0; i < counters_.size(); ++i) {
      const std::vector<ShownEvent> shown = counters_[i].shown();
      RowContext context{seconds};
      if (counters_.size() > 1 || !target_.cgroup.empty())
        context.cgroup = counters_[i].target().cgroup;
      text += options_.separator ? format_fields(results[i], shown, context, *options_.separator)
              : seconds          ? format_interval(results[i], shown, context)
              : options_.json    ? result_to_json(results[i])
                                 : format_stat_table(results[i]);
    }
    output_.write_or_show(text);
  }

  void show_progress(const std::string& text) const {
    if (options_.repeats + options_.warm_ups == 1 || ::isatty(STDERR_FILENO) == 0) return;
    std::fputs(("\r\x1b[K" + text + '\r').c_str(), stderr);
  }

  const StatOptions& options_;
  Output output_;
  Interrupts interrupts_;
  std::deque<TargetCounter> counters_;  // only -G and --for-each-cgroup give several
  const Target& target_;                // the first counter's; a run ends when this target does
  std::vector<std::vector<StatResult>> results_;  // by counter, then by run
  std::optional<ControlChannel> control_;
  std::string heading_;
  size_t started_ = 0;  // runs, the warm-ups included
  int status_ = 0;
  bool reported_ = false;
};

}  // namespace

int run_stat(StatOptions options, const Host& host) {
  std::deque<TargetCounter> counters;  // a deque, because a counter cannot be moved
  for (StatPart& part : resolve_stat_options(options)) {
    Host own = host;
    part.target.resolve(own);
    counters.emplace_back(part.target, own, *options.events, part.positions);
  }
  return StatRuns(options, std::move(counters)).run_all();
}

}  // namespace pmuscope
