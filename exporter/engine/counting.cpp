#include "engine/counting.h"

#include <algorithm>
#include <functional>
#include <random>

#include "base/log.h"

namespace pmuscope {
namespace {

// Flushes that the kernel asks for, as when a task changes cgroup, interrupt every CPU. They are
// spaced by a multiple of their own length.
constexpr int kFlushSpacingFactor = 100;
constexpr Duration kLeastFlushSpacing = std::chrono::milliseconds(10);
constexpr Duration kMostFlushSpacing = std::chrono::milliseconds(250);

// While not exact, an interval ends after this long or when the windows' density has changed by
// this factor. Otherwise a calm stretch, with its many windows, would speak for a storm.
constexpr Duration kLongestEstimate = std::chrono::seconds(1);
constexpr double kMostDensityDrift = 1.25;
constexpr size_t kMostWaitingRows = 16384;

ProbeOptions probe_options(const EngineOptions& options, const Plan& plan, const Columns& columns,
                           pmu_hierarchy hierarchy) {
  const auto is_shootdowns = [](const PlannedEvent& event) {
    return event.source == Source::kShootdowns;
  };
  return {.hierarchy = hierarchy,
          .process_by = options.process_by,
          .target = options.target,
          .counters = plan.counters.size(),
          .leaders = columns.leaders,
          .columns = columns.layout.columns,
          .shootdowns = std::any_of(plan.events.begin(), plan.events.end(), is_shootdowns),
          .table_rows = options.table_rows};
}

LedgerOptions ledger_options(const EngineOptions& options) {
  LedgerOptions ledger = options.ledger;
  ledger.processes = options.process_by != PMU_BY_NONE;
  return ledger;
}

}  // namespace

Counting::Counting(const EngineOptions& options, const Plan& plan, pmu_hierarchy hierarchy,
                   const CpuList& excluded)
    : options_(options),
      columns_(columns_of(plan)),
      rows_(options.filter, options.ledger.max_cgroups),
      probe_(probe_options(options, plan, columns_, hierarchy), messages()),
      cpus_(probe_, plan, options.paths, excluded),
      cost_(options.target.kind == PMU_TARGET_ALL ? measure_call_seconds(probe_) : 0),
      ledger_(columns_.layout, ledger_options(options)),
      may_detach_(excluded.empty()) {
  if (options.budget) governor_.emplace(*options.budget, std::random_device()());
  probe_.attach_hook();
  cpus_.start();
  watched_since_ = exact_since_ = Clock::now();
  next_change_ = watched_since_ + Governor::kTick;
}

ProbeMessages Counting::messages() {
  return {.path = std::bind_front(&RowReader::learn_path, &rows_),
          .flush_request = [this] { flush_wanted_ = true; }};
}

void Counting::drain() {
  const Time now = Clock::now();
  const std::optional<unsigned> epoch = cpus_.flip_epoch();
  if (!epoch) return;
  std::map<int, CpuTimes> times;
  if (estimator_) times = read_cpu_times(options_.paths);
  Interval interval = rows_.take(probe_, *epoch, now, estimator_.has_value());
  for (auto& [cpu, work] : interval) {
    for (const Row& row : work.rows) ledger_.add(row, now);
    for (const Row& row : work.edges) ledger_.add(row, now);
    if (times.contains(cpu) && cpu_times_.contains(cpu)) {
      work.idle_ns = idle_ns_between(cpu_times_[cpu], times[cpu]);
    }
  }
  if (estimator_) {
    estimator_->add(std::move(interval));
    if (estimator_->waiting_rows() > kMostWaitingRows) share_out();
  }
  drained_at_ = now;
  if (governor_) drained_share_ = governor_->watched_share();
  cpu_times_ = std::move(times);
}

void Counting::share_out() {
  if (!estimator_) return;
  const Time now = Clock::now();
  for (const Row& row : estimator_->share_out()) ledger_.add(row, now);
}

bool Counting::drain_is_due(Time now, const std::vector<pmu_cpu_stats>& stats) const {
  uint64_t rows_made = 0;
  for (const pmu_cpu_stats& cpu : stats) rows_made += cpu.new_rows[cpus_.epoch()];
  if (rows_made - rows_.rows_taken(cpus_.epoch()) > probe_.table_rows() / 2) return true;
  if (!estimator_) return false;
  const double drift = governor_->watched_share() / drained_share_;
  return now - drained_at_ > kLongestEstimate || std::max(drift, 1 / drift) > kMostDensityDrift;
}

void Counting::watch(bool on) {
  if (on == watching_) return;
  if (on) probe_.attach_hook();
  watching_ = on;
  if (on) watched_since_ = Clock::now();
  cpus_.watch(on);
  if (!on && may_detach_) probe_.detach_hook();
}

// Each interval is drained in the mode in which it was counted.
void Counting::change_mode() {
  const Time now = Clock::now();
  drain();
  share_out();
  if (estimator_) {
    estimator_.reset();
    exact_since_ = now;
    log::debug("counting every switch again");
  } else {
    estimator_.emplace(columns_.layout);
    cpu_times_ = read_cpu_times(options_.paths);
    exact_seconds_ += to_seconds(now - exact_since_);
    log::debug("over the overhead budget: counting in windows");
  }
}

// Ends a tick or a window.
void Counting::observe(Time now) {
  const bool ends_window = estimator_.has_value();
  if (ends_window) watch(false);
  const std::vector<pmu_cpu_stats> stats = probe_.stats();
  const std::vector<double> costs = cost_.advance(stats);
  if (governor_) governor_->observe(now, now - watched_since_, costs);
  watched_since_ = now;

  const bool exact = !governor_ || governor_->exact();
  if (exact) watch(true);
  if (exact == ends_window) {
    change_mode();
    watched_since_ = Clock::now();
  } else if (drain_is_due(now, stats)) {
    drain();
  }
  // The estimator begins with a window, so that it always has one to go by.
  const Duration wait = exact       ? Governor::kTick
                        : watching_ ? governor_->window()
                                    : governor_->draw_gap();
  next_change_ = Clock::now() + wait;
}

Time Counting::step() {
  const Time now = Clock::now();
  if (now >= next_change_ && watching_) {
    observe(now);
  } else if (now >= next_change_) {
    watch(true);
    next_change_ = watched_since_ + governor_->window();
  }
  probe_.read_messages();
  if (flush_wanted_ && now >= next_flush_) {
    flush_wanted_ = false;
    const Time start = Clock::now();
    if (watching_) cpus_.flush();  // otherwise the next window's flush will do
    next_flush_ = start + std::clamp(kFlushSpacingFactor * (Clock::now() - start),
                                     kLeastFlushSpacing, kMostFlushSpacing);
  }
  return flush_wanted_ ? std::min(next_change_, next_flush_) : next_change_;
}

Report Counting::report(const Surroundings& surroundings) {
  const Time now = Clock::now();
  drain();
  share_out();
  uint64_t spills = 0;
  for (const pmu_cpu_stats& cpu : probe_.stats()) spills += cpu.spills;
  return {.snapshot = ledger_.snapshot(now, surroundings),
          .kernel_overflows = spills + rows_.pathless_rows(),
          .unfollowed_children = probe_.unfollowed_children(),
          .overhead_seconds = cost_.total_seconds(),
          .exact_seconds = exact_seconds_ + (estimator_ ? 0 : to_seconds(now - exact_since_)),
          .cpus = cpus_.online(),
          .time = now};
}

}  // namespace pmuscope
