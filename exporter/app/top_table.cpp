#include "app/top_table.h"

#include <fmt/chrono.h>
#include <fmt/core.h>

#include <algorithm>
#include <ctime>
#include <map>
#include <tuple>

#include "base/duration.h"
#include "base/table.h"
#include "base/text.h"

namespace pmuscope {
namespace {

// Works out the columns from the growth of one series.
class TopRates {
 public:
  TopRates(const Plan& plan, double seconds) : seconds_(seconds) {
    for (size_t i = 0; i < plan.events.size(); ++i) places_[plan.events[i].stem] = i;
  }

  TopRow row(const std::string& name, const Totals* before, const Totals& after) const {
    // A series that has ended and begun again counts from 0.
    if (before && before->events[0] > after.events[0]) before = nullptr;
    const auto growth = [&](const char* stem) -> std::optional<double> {
      const auto place = places_.find(stem);
      if (place == places_.end() || !after.events[place->second]) return std::nullopt;
      const double earlier = before ? before->events[place->second].value_or(0) : 0;
      return std::max(0.0, *after.events[place->second] - earlier);
    };
    TopRow row{.name = name};
    for (size_t i = 0; i < kTopColumns.size(); ++i) {
      const TopColumn& column = kTopColumns[i];
      const std::optional<double> amount = growth(column.numerator);
      const double per = column.denominator ? growth(column.denominator).value_or(0) : seconds_;
      if (amount && per > 0) row.values[i] = *amount * column.scale / per;
    }
    return row;
  }

 private:
  double seconds_;
  std::map<std::string, size_t> places_;
};

bool has_run(const TopRow& row) { return row.values[0].value_or(0) > 0; }

TopRow cgroup_row(const TopRates& rates, const CgroupTotals* before, const CgroupTotals& after) {
  TopRow row = rates.row(after.path, before ? &before->totals : nullptr, after.totals);
  if (const CgroupNames& names = *after.names; !names.pod.empty()) {
    row.pod = names.pod_namespace + '/' + names.pod;
    if (!names.container.empty()) row.pod += '/' + names.container;
  }
  std::map<std::pair<std::string, uint32_t>, const Totals*> earlier;
  if (before) {
    for (const ProcessTotals& each : before->processes)
      earlier[{each.comm, each.pid}] = &each.totals;
  }
  for (const ProcessTotals& each : after.processes) {
    TopRow process = rates.row(each.comm, earlier[{each.comm, each.pid}], each.totals);
    process.pid = each.pid;
    if (has_run(process)) row.processes.push_back(std::move(process));
  }
  return row;
}

// What has no value comes last in either direction.
void sort_top_rows(std::vector<TopRow>& rows, const TopView& view) {
  const auto rank = [&](const TopRow& row) {
    const std::optional<double>& value = row.values[view.sort_column];
    return std::tuple(!value, value.value_or(0) * (view.ascending ? 1 : -1),
                      -row.values[0].value_or(0));
  };
  std::stable_sort(rows.begin(), rows.end(),
                   [&](const TopRow& a, const TopRow& b) { return rank(a) < rank(b); });
}

std::string top_cell(std::optional<double> value, int decimals) {
  if (!value) return "-";
  return *value >= 1e6 ? fmt::format("{:.1f}M", *value / 1e6) : with_commas(*value, decimals);
}

constexpr std::array<size_t, kTopColumns.size()> kTopWidths = {7, 5, 8, 8, 8, 9};

std::string top_numbers(const TopRow& row) {
  std::string text;
  for (size_t i = 0; i < kTopColumns.size(); ++i) {
    text += fmt::format("{:>{}} ", top_cell(row.values[i], kTopColumns[i].decimals), kTopWidths[i]);
  }
  return text + fmt::format("{:>7} ", row.pid == 0 ? "" : std::to_string(row.pid));
}

std::string top_heading(const TopView& view) {
  std::string text;
  for (size_t i = 0; i < kTopColumns.size(); ++i) {
    const std::string mark = i != view.sort_column ? "" : (view.ascending ? "<" : ">");
    text += fmt::format("{:>{}} ", mark + kTopColumns[i].heading, kTopWidths[i]);
  }
  return text + "    PID CGROUP / PROCESS";
}

std::string cgroup_line(const TopRow& row, std::optional<size_t> width) {
  const std::string numbers = top_numbers(row);
  if (!width) return numbers + row.name + (row.pod.empty() ? "" : " (" + row.pod + ")");
  const std::string& name = row.pod.empty() ? row.name : row.pod;
  constexpr size_t kLeastRoom = 12;
  const size_t room = std::max(*width, numbers.size() + kLeastRoom) - numbers.size();
  return numbers + (name.size() <= room ? name : "..." + name.substr(name.size() - room + 3));
}

}  // namespace

TopFrame top_frame(const Plan& plan, const Report& before, const Report& after) {
  const double seconds = to_seconds(after.time - before.time);
  const TopRates rates(plan, seconds);
  TopFrame frame{.node = rates.row("(node)", &before.snapshot.node, after.snapshot.node)};
  std::map<std::tuple<std::string, std::string, std::string>, const CgroupTotals*> earlier;
  for (const CgroupTotals& each : before.snapshot.cgroups) {
    if (!each.renamed) earlier[{each.path, each.names->pod, each.names->container}] = &each;
  }
  for (const CgroupTotals& each : after.snapshot.cgroups) {
    if (each.renamed) continue;
    TopRow row =
        cgroup_row(rates, earlier[{each.path, each.names->pod, each.names->container}], each);
    if (has_run(row)) frame.cgroups.push_back(std::move(row));
  }

  const std::time_t now = std::time(nullptr);
  std::tm local{};
  ::localtime_r(&now, &local);
  constexpr double kExactShare = 0.95;
  const bool exact = after.exact_seconds - before.exact_seconds >= seconds * kExactShare;
  frame.summary =
      fmt::format("pmuscope top  {:%H:%M:%S}  {} CPUs  {:.1f} s{}{}", local, after.cpus, seconds,
                  exact ? "" : "  estimated", plan.groups.empty() ? "  no hardware counters" : "");
  return frame;
}

std::vector<TopLine> top_lines(TopFrame frame, const TopView& view, std::optional<size_t> width) {
  std::vector<TopLine> lines = {{top_heading(view)}, {cgroup_line(frame.node, width), true}};
  sort_top_rows(frame.cgroups, view);
  for (TopRow& cgroup : frame.cgroups) {
    lines.push_back({printable(cgroup_line(cgroup, width)), true});
    sort_top_rows(cgroup.processes, view);
    cgroup.processes.resize(std::min(cgroup.processes.size(), view.processes));
    for (const TopRow& process : cgroup.processes) {
      lines.push_back({top_numbers(process) + "  " + printable(process.name)});
    }
  }
  return lines;
}

}  // namespace pmuscope
