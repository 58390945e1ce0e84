#include "ledger/estimator.h"

#include <algorithm>
#include <cmath>
#include <span>

namespace pmuscope {
namespace {

// An interval that follows another this closely may hold no window, so it uses the other's too.
constexpr Duration kRecentFor = std::chrono::seconds(2);

// A row gets at most this many times what its rate in the windows predicts. A burst that fell
// between the windows then goes to (other), and not to whoever happened to be seen.
constexpr double kMostSurprise = 4;

// /proc/stat gives idle time in steps of 10 ms, so a few steps are carried to later intervals.
constexpr double kMostBusyCarryNs = 30e6;

double column_sum(std::span<const Row> rows, size_t column) {
  double sum = 0;
  for (const Row& row : rows) sum += row.counts[column];
  return sum;
}

// Multiplies a column, rounding the running sum so that whole numbers add up. Returns the new sum.
double multiply_column(std::span<Row> rows, size_t column, double factor) {
  double seen = 0;
  double given = 0;
  for (Row& row : rows) {
    seen += row.counts[column];
    row.counts[column] = std::round(seen * factor) - given;
    given += row.counts[column];
  }
  return given;
}

// Replaces a column of the rows with their shares of a total. Returns what is left over.
double share_column(std::span<Row> rows, size_t column, double total, double most_factor) {
  const double seen = column_sum(rows, column);
  const double factor = seen > 0 ? std::min(total / seen, most_factor) : 0;
  return std::max(0.0, total - multiply_column(rows, column, factor));
}

}  // namespace

std::optional<double> Estimator::busy_ns(int cpu, const CpuInterval& interval) {
  if (!interval.idle_ns) return std::nullopt;
  const double watched_idle_ns = interval.idle.empty() ? 0 : interval.idle[0];
  double& carry_ns = busy_carry_ns_[cpu];
  const double wanted = interval.unwatched[0] - (*interval.idle_ns - watched_idle_ns) + carry_ns;
  const double busy = std::clamp(wanted, 0.0, interval.unwatched[0]);
  carry_ns = std::clamp(wanted - busy, -kMostBusyCarryNs, kMostBusyCarryNs);
  return busy;
}

void Estimator::share_cpu(int cpu, const CpuInterval& interval, std::vector<Row>& shares) {
  const Row nothing{.cpu = cpu, .counts = Counts(layout_.columns)};
  std::vector<Row> seen = {nothing};  // the idle task first
  for (const Recent& recent : recent_) {
    const auto found = recent.interval.find(cpu);
    if (found == recent.interval.end()) continue;
    const CpuInterval& windows = found->second;
    for (size_t i = 0; i < windows.idle.size(); ++i) seen[0].counts[i] += windows.idle[i];
    seen.insert(seen.end(), windows.rows.begin(), windows.rows.end());
  }

  Counts total = interval.unwatched;
  const double watched_ns = column_sum(seen, 0);
  const double expected_factor = watched_ns > 0 ? total[0] / watched_ns : 0;
  for (const size_t column : layout_.hook_columns) {
    if (total[column] == 0) total[column] = std::round(column_sum(seen, column) * expected_factor);
  }

  Row unseen = nothing;
  const double most_factor = kMostSurprise * expected_factor;
  const std::optional<double> busy = busy_ns(cpu, interval);
  unseen.counts[0] = busy ? share_column(std::span(seen).subspan(1), 0, *busy, most_factor)
                          : share_column(seen, 0, total[0], most_factor);
  for (size_t column = 1; column < layout_.columns; ++column) {
    unseen.counts[column] = share_column(seen, column, total[column], most_factor);
  }
  seen[0] = std::move(unseen);

  for (Row& row : seen) {
    // A group ran for the same part of each row's time as of the CPU's.
    for (const Layout::Group& group : layout_.groups) {
      for (const size_t column : {group.enabled_column, group.running_column}) {
        row.counts[column] = std::round(row.counts[0] * total[column] / total[0]);
      }
    }
    if (row.counts != nothing.counts) shares.push_back(std::move(row));
  }
}

std::vector<Row> Estimator::share_out(Interval interval, Time now) {
  while (!recent_.empty() && now - recent_.front().end > kRecentFor) recent_.pop_front();
  recent_.push_back({now, std::move(interval)});

  std::vector<Row> shares;
  bool saw_windows = false;
  for (const auto& [cpu, work] : recent_.back().interval) {
    if (!work.unwatched.empty()) share_cpu(cpu, work, shares);
    saw_windows = saw_windows || !work.rows.empty() || !work.idle.empty();
  }
  if (!saw_windows) recent_.pop_back();
  return shares;
}

}  // namespace pmuscope
