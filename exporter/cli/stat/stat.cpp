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

// One target, with the results of its runs so far. Only -G and --for-each-cgroup give several.
struct CountedPart {
  CountedPart(StatPart part, const Host& host, const std::string& events)
      : counter(part.target, host, events), positions(std::move(part.positions)) {}

  TargetCounter counter;
  std::vector<size_t> positions;  // as in StatPart
  std::vector<StatResult> runs;
};

// A deque, because a counter cannot be moved.
std::deque<CountedPart> counted_parts(StatOptions& options, const Host& host) {
  std::deque<CountedPart> parts;
  for (StatPart& part : resolve_stat_options(options)) {
    Host own = host;
    part.target.resolve(own);
    parts.emplace_back(std::move(part), own, *options.events);
  }
  return parts;
}

// As in perf, standard output is left to the command, and -x and -I write to standard error.
int stream_for(const StatOptions& options) {
  const bool like_perf = options.separator || options.interval || !options.target.command.empty();
  return like_perf && !options.json ? STDERR_FILENO : STDOUT_FILENO;
}

// Does all the runs of one `stat`, and writes their report.
class StatRuns {
 public:
  StatRuns(const StatOptions& options, std::deque<CountedPart> parts)
      : options_(options),
        output_(stream_for(options), options.output),
        parts_(std::move(parts)),
        target_(parts_[0].counter.target()) {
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
  size_t runs() const { return parts_[0].runs.size(); }

  CountedRun count(TargetRun& target_run) {
    std::vector<TargetCounter*> counters;
    counters.reserve(parts_.size());
    for (CountedPart& part : parts_) counters.push_back(&part.counter);
    const auto show_interval = [&](double seconds, std::vector<StatResult> results) {
      for (size_t i = 0; i < parts_.size(); ++i)
        parts_[i].counter.add_times(results[i], std::nullopt);
      write(results, seconds);
    };
    return count_run(
        counters, target_run,
        {options_.delay, control_ ? &*control_ : nullptr, options_.interval, show_interval});
  }

  void run_once() {
    const bool warms_up = started_++ < options_.warm_ups;
    show_progress(warms_up ? fmt::format("warm-up {} of {}", started_, options_.warm_ups)
                           : fmt::format("run {} of {}", runs() + 1, options_.repeats));
    for (CountedPart& part : parts_) part.counter.forget_command();
    TargetRun target_run(target_, interrupts_, options_.json && output_.is_standard_output());
    CountedRun run = count(target_run);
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

  void keep(CountedRun run) {
    for (size_t i = 0; i < parts_.size(); ++i) {
      CountedPart& part = parts_[i];
      StatResult& result = run.results[i];
      if (!result.ops) result.ops = options_.ops;
      if (!part.runs.empty() && result.ops.has_value() != part.runs[0].ops.has_value()) {
        throw Error("only some runs wrote `ops N`; have each one write it");
      }
      result.target = part.counter.target().describe();
      part.counter.add_times(result, run.usage);
      part.runs.push_back(std::move(result));
    }
  }

  void report(bool interrupted) {
    reported_ = true;
    if (options_.interval) return;
    std::vector<StatResult> summaries;
    for (const CountedPart& part : parts_) {
      summaries.push_back(summarize_runs(part.runs));
      summaries.back().interrupted = interrupted;
    }
    show_progress("");
    write(summaries, std::nullopt);
  }

  void write(const std::vector<StatResult>& results, std::optional<double> seconds) {
    std::string text = std::exchange(heading_, {});
    for (size_t i = 0; i < parts_.size(); ++i) {
      const CountedPart& part = parts_[i];
      const std::vector<ShownEvent> shown = part.counter.shown(part.positions);
      RowContext context{seconds};
      if (parts_.size() > 1 || !target_.cgroup.empty())
        context.cgroup = part.counter.target().cgroup;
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
  std::deque<CountedPart> parts_;
  const Target& target_;  // the first part's; a run ends when this target does
  std::optional<ControlChannel> control_;
  std::string heading_;
  size_t started_ = 0;  // runs, the warm-ups included
  int status_ = 0;
  bool reported_ = false;
};

}  // namespace

int run_stat(StatOptions options, const Host& host) {
  std::deque<CountedPart> parts = counted_parts(options, host);
  return StatRuns(options, std::move(parts)).run_all();
}

}  // namespace pmuscope
