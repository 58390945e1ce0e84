#include "counting/ledger/accumulator.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "events/plan/multiplexing.h"

namespace pmuscope {
namespace {

// A group gives no estimate if it ran for less than this time and less than this share of the
// window.
constexpr double kMinRunningNs = 1e6;
constexpr double kMinRunningShare = 0.1;

// The most uncounted time that is carried into the next window. More would show as a spike when a
// starved counter runs again. The coverage metric shows the time that is dropped.
constexpr double kMaxCarriedNs = 1e9;

}  // namespace

Accumulator::Accumulator(const Layout& layout, double since)
    : window_(layout.columns), totals_{.since = since} {
  totals_.events.resize(layout.events.size());
  totals_.counted_ns.resize(layout.groups.size());
}

void Accumulator::add(const Counts& counts) {
  add_to(window_, counts);
  has_pending_counts_ = true;
}

std::optional<double> Accumulator::scale(const Layout::Group& group) {
  double& enabled = window_[group.enabled_column];
  const double running = window_[group.running_column];
  if (running < kMinRunningNs && running < enabled * kMinRunningShare) {
    enabled = std::min(enabled, running + kMaxCarriedNs);
    return std::nullopt;
  }
  return multiplexing_scale(enabled, running);
}

std::optional<double> Accumulator::coverage(const Layout::Group& group) const {
  const double time = window_[group.enabled_column] + window_[group.absent_column];
  if (time <= 0) return std::nullopt;
  return std::min(1.0, window_[group.running_column] / time);
}

const Totals& Accumulator::close_window(const Layout& layout,
                                        const std::vector<double>& usual_coverage) {
  if (!std::exchange(has_pending_counts_, false)) return totals_;

  // CPU time and a group's times come from different clocks, so only the ratio is carried over.
  const double cpu_ns = window_[layout.events.front().columns.front()];
  for (size_t i = 0; i < layout.groups.size(); ++i) {
    totals_.counted_ns[i] += cpu_ns * coverage(layout.groups[i]).value_or(usual_coverage[i]);
    window_[layout.groups[i].absent_column] = 0;
  }

  // Scale each event by its group's enabled time over its running time.
  std::vector<std::optional<double>> scales;
  scales.reserve(layout.groups.size());
  for (const Layout::Group& group : layout.groups) scales.push_back(scale(group));

  for (size_t i = 0; i < layout.events.size(); ++i) {
    const Layout::Event& event = layout.events[i];
    const std::optional<double> factor = event.group ? scales[*event.group] : 1;
    if (!factor) continue;
    double count = 0;
    for (const size_t column : event.columns) count += window_[column];
    // A group that never ran and was never enabled does not exist on this core type.
    if (event.group && count == 0 && window_[layout.groups[*event.group].running_column] == 0) {
      continue;
    }
    totals_.events[i] = totals_.events[i].value_or(0) + std::round(count * *factor);
  }
  // Clear the columns that were used. This is a separate pass because events may share a counter.
  for (const Layout::Event& event : layout.events) {
    if (event.group && !scales[*event.group]) continue;
    for (const size_t column : event.columns) window_[column] = 0;
  }
  for (size_t i = 0; i < layout.groups.size(); ++i) {
    if (!scales[i]) continue;
    window_[layout.groups[i].running_column] = 0;
    window_[layout.groups[i].enabled_column] = 0;
  }
  return totals_;
}

Counts Accumulator::take_window() {
  has_pending_counts_ = false;
  return std::exchange(window_, Counts(window_.size()));
}

}  // namespace pmuscope
