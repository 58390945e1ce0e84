#include "counting/ledger/account.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace pmuscope {
namespace {

// A counter that ran for less than this, and for under a tenth of the window, saw too little.
constexpr double kLeastRunningNs = 1e6;
constexpr double kLeastRunningShare = 0.1;

// The most unseen time that a window carries on. More would come out as a spike when the counter
// runs again; coverage shows what is missing.
constexpr double kMostCarriedNs = 1e9;

}  // namespace

Account::Account(const Layout& layout, double since)
    : window_(layout.columns), totals_{.since = since} {
  totals_.events.resize(layout.events.size());
  totals_.counted_ns.resize(layout.groups.size());
}

void Account::add(const Counts& counts) {
  add_to(window_, counts);
  has_unsettled_work_ = true;
}

std::optional<double> Account::scale(const Layout::Group& group) {
  double& enabled = window_[group.enabled_column];
  const double running = window_[group.running_column];
  if (running < kLeastRunningNs && running < enabled * kLeastRunningShare) {
    enabled = std::min(enabled, running + kMostCarriedNs);
    return std::nullopt;
  }
  return running > 0 ? enabled / running : 1;
}

std::optional<double> Account::coverage(const Layout::Group& group) const {
  const double time = window_[group.enabled_column] + window_[group.absent_column];
  if (time <= 0) return std::nullopt;
  return std::min(1.0, window_[group.running_column] / time);
}

const Totals& Account::settle(const Layout& layout, const std::vector<double>& usual_coverage) {
  if (!std::exchange(has_unsettled_work_, false)) return totals_;

  // CPU time and a group's times come from different clocks, so only the ratio is carried over.
  const double cpu_ns = window_[layout.events.front().columns.front()];
  for (size_t i = 0; i < layout.groups.size(); ++i) {
    totals_.counted_ns[i] += cpu_ns * coverage(layout.groups[i]).value_or(usual_coverage[i]);
    window_[layout.groups[i].absent_column] = 0;
  }

  std::vector<std::optional<double>> scales;
  scales.reserve(layout.groups.size());
  for (const Layout::Group& group : layout.groups) scales.push_back(scale(group));

  for (size_t i = 0; i < layout.events.size(); ++i) {
    const Layout::Event& event = layout.events[i];
    const std::optional<double> factor = event.group ? scales[*event.group] : 1;
    if (!factor) continue;
    double count = 0;
    for (const size_t column : event.columns) count += window_[column];
    // A group that is not even enabled is one that this core type lacks.
    if (event.group && count == 0 && window_[layout.groups[*event.group].running_column] == 0) {
      continue;
    }
    totals_.events[i] = totals_.events[i].value_or(0) + std::round(count * *factor);
  }
  // Only now, because two events may share a counter.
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

Counts Account::take_window() {
  has_unsettled_work_ = false;
  return std::exchange(window_, Counts(window_.size()));
}

}  // namespace pmuscope
