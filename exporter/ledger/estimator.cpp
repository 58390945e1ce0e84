#include "ledger/estimator.h"

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

namespace pmuscope {
namespace {

// An interval with less watched time than this, as when scrapes are close, uses earlier windows
// too.
constexpr double kLeastWatchedNs = 3e6;

// A row gets at most this many times what its rate in the windows predicts. A burst that fell
// between the windows then goes to (other), and not to whoever happened to be seen.
constexpr double kMostSurprise = 4;

// /proc/stat gives idle time in steps of 10 ms, so a few steps are carried to later intervals.
constexpr double kMostBusyCarryNs = 30e6;

double ratio(double part, double whole) { return whole > 0 ? part / whole : 0; }

double column_sum(std::span<const Row> rows, size_t column) {
  double sum = 0;
  for (const Row& row : rows) sum += row.counts[column];
  return sum;
}

// Replaces a column of the rows with their shares of a total. Returns what is left over.
double share_column(std::span<Row> rows, size_t column, double total) {
  const double expected = column_sum(rows, column);
  const double factor = std::min(ratio(total, expected), kMostSurprise);
  // The running sum is what is rounded, so that whole numbers add up.
  double seen = 0;
  double given = 0;
  for (Row& row : rows) {
    seen += row.counts[column];
    row.counts[column] = std::round(seen * factor) - given;
    given += row.counts[column];
  }
  return std::max(0.0, total - given);
}

}  // namespace

void Estimator::add_gap(Cpu& cpu, const Counts& unwatched) {
  double watched_ns = 0;
  auto first = cpu.windows.end();
  while (first != cpu.windows.begin() && watched_ns < kLeastWatchedNs) {
    watched_ns += column_sum(*--first, 0);
  }
  cpu.windows.erase(cpu.windows.begin(), first);
  if (unwatched.empty()) return;

  if (cpu.expected.empty()) {
    cpu.unwatched.assign(layout_.columns, 0);
    cpu.expected = {{.counts = cpu.unwatched}};
  }
  add_to(cpu.unwatched, unwatched);
  for (const std::vector<Row>& window : cpu.windows) {
    for (size_t i = 0; i < window.size(); ++i) {
      Row row = window[i];
      for (double& count : row.counts) count *= unwatched[0] / watched_ns;
      if (i == 0) {
        add_to(cpu.expected[0].counts, row.counts);
      } else {
        cpu.expected.push_back(std::move(row));
        ++waiting_rows_;
      }
    }
  }
}

void Estimator::add(Interval&& interval) {
  for (auto& [number, work] : interval) {
    Cpu& cpu = cpus_[number];
    work.idle.resize(layout_.columns);
    const double watched_idle_ns = work.idle[0];
    work.rows.insert(work.rows.begin(), {.counts = std::move(work.idle)});
    if (column_sum(work.rows, 0) > 0) cpu.windows.push_back(std::move(work.rows));

    const bool idle_known = work.idle_ns && (cpu.expected.empty() || cpu.busy_ns);
    add_gap(cpu, work.unwatched);
    if (work.unwatched.empty()) continue;
    if (idle_known) {
      cpu.busy_ns = cpu.busy_ns.value_or(0) + work.unwatched[0] - (*work.idle_ns - watched_idle_ns);
    } else {
      cpu.busy_ns.reset();
    }
  }
}

// For each group and row: the part of the row's time in the gaps that its count stands for. Counts
// are shared by what was seen while the group ran, so this must follow the same weights.
std::vector<Counts> Estimator::share_running(const std::vector<Row>& rows,
                                             const Counts& total) const {
  std::vector<Counts> shares;
  for (const auto& [enabled, running] : layout_.groups) {
    Counts& of_rows = shares.emplace_back();
    const double in_windows = ratio(column_sum(rows, running), column_sum(rows, enabled));
    if (in_windows == 0) continue;
    const double correction = ratio(total[running], total[enabled]) / in_windows;
    for (const Row& row : rows)
      of_rows.push_back(ratio(row.counts[running], row.counts[enabled]) * correction);
  }
  return shares;
}

void Estimator::share_cpu(Cpu& cpu, std::vector<Row>& shares) const {
  std::vector<Row> rows = std::exchange(cpu.expected, {});
  Counts& total = cpu.unwatched;
  for (const size_t column : layout_.hook_columns) {
    if (total[column] == 0) total[column] = std::round(column_sum(rows, column));
  }

  const Counts nothing(layout_.columns);
  Row unseen{.counts = nothing};
  if (const std::optional<double> busy_ns = std::exchange(cpu.busy_ns, std::nullopt)) {
    const double wanted = *busy_ns + cpu.busy_carry_ns;
    const double busy = std::clamp(wanted, 0.0, total[0]);
    cpu.busy_carry_ns = std::clamp(wanted - busy, -kMostBusyCarryNs, kMostBusyCarryNs);
    unseen.counts[0] = share_column(std::span(rows).subspan(1), 0, busy);
  } else {
    unseen.counts[0] = share_column(rows, 0, total[0]);
  }
  const std::vector<Counts> running_shares = share_running(rows, total);
  for (size_t column = 1; column < layout_.columns; ++column) {
    // The idle task's part is dropped, so it gets none of a surprise.
    const double expected = column_sum(rows, column);
    const double idle =
        rows[0].counts[column] * (expected > total[column] ? total[column] / expected : 1);
    unseen.counts[column] =
        share_column(std::span(rows).subspan(1), column, total[column] - std::round(idle));
  }
  rows[0] = std::move(unseen);

  for (size_t g = 0; g < layout_.groups.size(); ++g) {
    const auto [enabled, running] = layout_.groups[g];
    // If it ran in no window, all its counts are unseen, and the tasks' zeros are no measurement.
    const bool seen = !running_shares[g].empty();
    const double busy_ns = column_sum(rows, 0);
    for (size_t i = 0; i < rows.size(); ++i) {
      Counts& counts = rows[i].counts;
      const double time_ns = seen ? counts[0] : i == 0 ? busy_ns : 0;
      counts[enabled] = std::round(time_ns * (total[enabled] / total[0]));
      const double share =
          seen && i > 0 ? running_shares[g][i] : ratio(total[running], total[enabled]);
      counts[running] = std::round(counts[enabled] * share);
    }
  }
  for (Row& row : rows) {
    if (row.counts != nothing) shares.push_back(std::move(row));
  }
}

std::vector<Row> Estimator::share_out() {
  std::vector<Row> shares;
  for (auto& [number, cpu] : cpus_) {
    if (!cpu.expected.empty()) share_cpu(cpu, shares);
  }
  waiting_rows_ = 0;
  return shares;
}

}  // namespace pmuscope
