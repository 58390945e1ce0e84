#include "cli/stat/counted_run.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "counting/engine/host_summary.h"

namespace pmuscope {
namespace {

// Follows the spans of a run during which counting is on.
class CountedSpans {
 public:
  explicit CountedSpans(const std::vector<SpanCounter*>& counters) : counters_(counters) {}

  void enable() {
    if (!opened_) opened_ = mark(false);
  }

  void disable() {
    bring_up_to_date();
    opened_.reset();
  }

  void obey(std::string_view command) {
    if (command == "enable") {
      enable();
    } else if (command == "disable") {
      disable();
      was_paused_ = true;
    } else if (command.starts_with("ops ")) {
      ops_ = ops_.value_or(0) + parse_ops(trimmed(command.substr(4)));
    } else if (command != "ping") {
      throw Error(fmt::format("'{}' came on the control pipe; write enable, disable, ping or ops N",
                              command));
    }
  }

  bool was_paused() const { return was_paused_; }

  // What was counted since the last call.
  std::vector<StatResult> take() {
    bring_up_to_date();
    std::vector<StatResult> results;
    for (SpanCounter* counter : counters_) {
      StatResult& result = results.emplace_back(counter->take());
      result.ops = ops_;
      if (length_) {
        result.elapsed_seconds = Measure{to_seconds(*length_)};
        continue;
      }
      for (EventCount& event : result.events) {
        if (!event.count && event.encoding.empty()) continue;
        event.count.reset();
        event.reason = "never_enabled";
        event.advice = "the run ended before its --delay, or before `enable` came";
      }
    }
    length_.reset();
    ops_.reset();
    return results;
  }

 private:
  Time mark(bool wanted) {
    Time time{};
    for (SpanCounter* counter : counters_) time = counter->mark(wanted);
    return time;
  }

  void bring_up_to_date() {
    if (!opened_) return;
    const Time now = mark(true);
    length_ = length_.value_or(Duration()) + (now - *std::exchange(opened_, now));
  }

  const std::vector<SpanCounter*>& counters_;
  std::optional<Time> opened_;
  std::optional<Duration> length_;  // nothing if counting was never on
  bool was_paused_ = false;
  std::optional<double> ops_;
};

}  // namespace

CountedRun count_run(const Target& target, const std::vector<SpanCounter*>& counters,
                     TargetRun& target_run, const MeasuredPart& part) {
  CountedSpans spans(counters);
  const bool from_start = part.delay == Duration::zero();
  if (from_start) spans.enable();
  if (part.control != nullptr) part.control->forget_answers();
  // As in perf, the intervals' clock starts after the delay.
  const Time start = Clock::now() + part.delay.value_or(Duration());
  target_run.begin();
  Time enable_at = part.delay && !from_start ? start : Time::max();
  Time interval_end = part.interval ? start + *part.interval : Time::max();
  for (bool goes_on = true; goes_on;) {
    const Duration left = std::min(enable_at, interval_end) - Clock::now();
    goes_on = target_run.wait(std::clamp<Duration>(left, {}, std::chrono::hours(1)),
                              {part.control != nullptr ? part.control->fd() : -1});
    const Time now = Clock::now();
    if (goes_on && now >= interval_end) {
      part.on_interval(to_seconds(now - start), spans.take());
      interval_end += ((now - interval_end) / *part.interval + 1) * *part.interval;
    }
    if (goes_on && now >= enable_at) {
      spans.enable();
      enable_at = Time::max();
    }
    if (part.control != nullptr)
      part.control->serve([&](std::string_view command) { spans.obey(command); });
  }
  CountedRun run{spans.take()};
  if (part.interval) part.on_interval(std::max(0.0, to_seconds(Clock::now() - start)), run.results);

  // Anything else was counted from one reading to another.
  const bool is_whole = target.is_command() && from_start && !spans.was_paused();
  if (is_whole) run.usage = target_run.usage();
  for (StatResult& result : run.results) {
    result.kernel = kernel_release();
    result.target = target.describe();
    result.watched = !target_run.exited() || target.is_timed_by_sleep();
    result.exit_status = target_run.own_status();
    if (is_whole) result.elapsed_seconds = Measure{target_run.seconds()};
  }
  return run;
}

}  // namespace pmuscope
