#include "stat/counted_run.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "base/output.h"
#include "base/text.h"
#include "engine/host_summary.h"
#include "results/from_totals.h"

namespace pmuscope {
namespace {

// Those past it are counted all the same, unless the kernel withholds their switches.
constexpr size_t kMaxStatThreads = 8192;

// Adds up the spans of a run during which counting is on. The engine itself never stops.
class CountedSpans {
 public:
  explicit CountedSpans(Engine& engine) : engine_(engine) {}

  void enable() {
    if (!opened_) opened_ = engine_.collect();
  }

  void disable() {
    if (!opened_) return;
    const std::shared_ptr<const Report> closed = engine_.collect();
    add(growth_between(*opened_, *closed));
    length_ += closed->time - opened_->time;
    unfollowed_children_ = closed->unfollowed_children;
    opened_.reset();
    ++spans_;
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

  StatResult finish() {
    const bool was_never_on = !opened_ && spans_ == 0;
    if (was_never_on) enable();  // for the list of events
    disable();
    if (unfollowed_children_ > 0) {
      tell_user(fmt::format("warning: {} children were not counted, as too many lived at once",
                            unfollowed_children_));
    }
    StatResult result = result_of(engine_.plan(), totals_);
    result.ops = ops_;
    if (!was_never_on) {
      result.elapsed_seconds = Measure{to_seconds(length_)};
      return result;
    }
    for (size_t i = 0; i < totals_.events.size(); ++i) {
      EventCount& event = result.events[i];
      event.count.reset();
      event.reason = "never_enabled";
      event.advice = "the run ended before its --delay, or before `enable` came";
    }
    return result;
  }

 private:
  void add(const Totals& growth) {
    totals_.events.resize(growth.events.size());
    totals_.counted_ns.resize(growth.counted_ns.size());
    for (size_t i = 0; i < growth.events.size(); ++i) {
      if (growth.events[i]) totals_.events[i] = totals_.events[i].value_or(0) + *growth.events[i];
    }
    for (size_t i = 0; i < growth.counted_ns.size(); ++i)
      totals_.counted_ns[i] += growth.counted_ns[i];
  }

  Engine& engine_;
  std::shared_ptr<const Report> opened_;
  Totals totals_;
  Duration length_{};
  size_t spans_ = 0;
  uint64_t unfollowed_children_ = 0;
  bool was_paused_ = false;
  std::optional<double> ops_;
};

}  // namespace

std::unique_ptr<Engine> start_counting(EngineOptions options, const std::string& events,
                                       const Target& target) {
  options.events = events;
  options.budget.reset();
  options.process_by = PMU_BY_NONE;
  options.ledger.processes = false;
  options.filter.depth = 0;
  options.max_threads = kMaxStatThreads;
  options.target = target;
  auto engine = std::make_unique<Engine>(std::move(options));
  engine->start();
  return engine;
}

StatResult count_run(const Subject& subject, Engine& engine, Observation& observation,
                     const MeasuredPart& part) {
  CountedSpans spans(engine);
  const bool from_start = part.delay == Duration::zero();
  if (from_start) spans.enable();
  if (part.control != nullptr) part.control->forget_answers();
  observation.begin();
  Time due = part.delay && !from_start ? Clock::now() + *part.delay : Time::max();
  for (bool goes_on = true; goes_on;) {
    goes_on = observation.wait(std::clamp<Duration>(due - Clock::now(), {}, std::chrono::hours(1)),
                               {part.control != nullptr ? part.control->fd() : -1});
    if (goes_on && Clock::now() >= due) {
      spans.enable();
      due = Time::max();
    }
    if (part.control != nullptr)
      part.control->serve([&](std::string_view command) { spans.obey(command); });
  }
  StatResult result = spans.finish();
  result.kernel = kernel_release();
  result.target = subject.describe();
  result.watched = !observation.exited();
  result.exit_status = observation.own_status();
  // Anything else was counted from one collection to another.
  if (!subject.command.empty() && from_start && !spans.was_paused()) {
    result.elapsed_seconds = Measure{observation.seconds()};
  }
  return result;
}

}  // namespace pmuscope
