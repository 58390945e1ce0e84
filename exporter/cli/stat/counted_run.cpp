#include "cli/stat/counted_run.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "counting/engine/host_summary.h"

namespace pmuscope {
namespace {

// Enables and disables the counters together, and adds up the time for which they were enabled.
class EnabledTime {
 public:
  explicit EnabledTime(std::deque<TargetCounter>& counters) : counters_(counters) {}

  void enable() {
    if (!enabled_since_) enabled_since_ = read(/*was_enabled=*/false);
  }

  void disable() {
    bring_up_to_date();
    enabled_since_.reset();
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

  // Returns what was counted since the last call.
  std::vector<StatResult> take() {
    bring_up_to_date();
    std::vector<StatResult> results;
    for (TargetCounter& counter : counters_) {
      StatResult& result = results.emplace_back(counter.take());
      result.ops = ops_;
      if (length_) {
        result.elapsed_seconds = Measure{to_seconds(*length_)};
        counter.add_times(result, std::nullopt);
        continue;
      }
      for (EventCount& event : result.events) {
        if (event.is_absent()) continue;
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
  Time read(bool was_enabled) {
    Time time{};
    for (TargetCounter& counter : counters_) time = counter.read(was_enabled);
    return time;
  }

  void bring_up_to_date() {
    if (!enabled_since_) return;
    const Time now = read(/*was_enabled=*/true);
    length_ = length_.value_or(Duration()) + (now - *std::exchange(enabled_since_, now));
  }

  std::deque<TargetCounter>& counters_;
  std::optional<Time> enabled_since_;
  std::optional<Duration> length_;  // empty if counting was never enabled
  bool was_paused_ = false;
  std::optional<double> ops_;
};

}  // namespace

std::vector<StatResult> count_run(std::deque<TargetCounter>& counters, TargetRun& target_run,
                                  const MeasuredPart& part) {
  const Target& target = counters[0].target();
  for (TargetCounter& counter : counters) counter.prepare(target_run);
  EnabledTime enabled(counters);
  const bool from_start = part.delay == Duration::zero();
  if (from_start) enabled.enable();
  if (part.control != nullptr) part.control->forget_answers();
  // As in perf, the intervals' clock starts after the delay.
  const Time start = Clock::now() + part.delay.value_or(Duration());
  target_run.begin();
  Time enable_at = part.delay && !from_start ? start : Time::max();
  Time interval_end = part.interval ? start + *part.interval : Time::max();
  for (bool goes_on = true; goes_on;) {
    // Sleep until the run ends, the delay or an interval is over, or a control command comes.
    const Duration left = std::min(enable_at, interval_end) - Clock::now();
    goes_on = target_run.wait(std::clamp<Duration>(left, {}, std::chrono::hours(1)),
                              {part.control != nullptr ? part.control->fd() : -1});
    const Time now = Clock::now();
    if (goes_on && now >= interval_end) {
      part.on_interval(to_seconds(now - start), enabled.take());
      // If this process was held up for several intervals, they are reported as one.
      interval_end += ((now - interval_end) / *part.interval + 1) * *part.interval;
    }
    if (goes_on && now >= enable_at) {
      enabled.enable();
      enable_at = Time::max();
    }
    if (part.control != nullptr)
      part.control->serve([&](std::string_view command) { enabled.obey(command); });
  }
  std::vector<StatResult> results = enabled.take();
  if (part.interval) part.on_interval(std::max(0.0, to_seconds(Clock::now() - start)), results);

  // The command's own times apply only if it was counted from its start to its end. Otherwise the
  // elapsed time is that between the readings.
  const bool is_whole = target.is_command() && from_start && !enabled.was_paused();
  for (size_t i = 0; i < results.size(); ++i) {
    StatResult& result = results[i];
    result.kernel = kernel_release();
    result.target = counters[i].target().describe();
    result.is_timed = !target_run.exited() || target.is_timed_by_sleep();
    result.exit_status = target_run.own_status();
    if (!is_whole) continue;
    result.elapsed_seconds = Measure{target_run.seconds()};
    counters[i].add_times(result, target_run.usage());
  }
  return results;
}

}  // namespace pmuscope
