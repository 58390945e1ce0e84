#include "cli/top/table.h"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "base/table.h"
#include "base/text.h"

namespace pmuscope {
namespace {

// Rows with no value come last in either direction.
void sort_top_rows(std::vector<TopRow>& rows, const TopView& view) {
  const auto rank = [&](const TopRow& row) {
    const std::optional<double>& value = row.values[view.sort_column];
    return std::tuple(!value, value.value_or(0) * (view.ascending ? 1 : -1),
                      -row.values[0].value_or(0));
  };
  std::ranges::stable_sort(rows, {}, rank);
}

std::string top_cell(std::optional<double> value, int decimals) {
  if (!value) return "-";
  return *value >= 1e6 ? fmt::format("{:.1f}M", *value / 1e6) : with_commas(*value, decimals);
}

std::string top_numbers(const TopRow& row) {
  std::string text;
  for (size_t i = 0; i < top_columns().size(); ++i) {
    const TopStyle& style = *top_columns()[i].top;
    text += fmt::format("{:>{}} ", top_cell(row.values[i], style.decimals), style.width);
  }
  return text + fmt::format("{:>7} ", row.pid == 0 ? "" : std::to_string(row.pid));
}

std::string top_heading(const TopView& view) {
  std::string text;
  for (size_t i = 0; i < top_columns().size(); ++i) {
    const TopStyle& style = *top_columns()[i].top;
    const std::string mark = i != view.sort_column ? "" : (view.ascending ? "<" : ">");
    text += fmt::format("{:>{}} ", mark + style.heading, style.width);
  }
  return text + "    PID CGROUP / PROCESS";
}

std::string cgroup_line(const TopRow& row, std::optional<size_t> width) {
  const std::string numbers = top_numbers(row);
  const std::string cause = row.cause.empty() ? "" : "  waits: " + row.cause;
  if (!width) return numbers + row.name + (row.pod.empty() ? "" : " (" + row.pod + ")") + cause;
  constexpr size_t kMinNameWidth = 12;
  const size_t room = std::max(*width, numbers.size() + kMinNameWidth) - numbers.size();
  // The cause may take half of the width, and is truncated at its end.
  const std::string shown = room < 2 * kMinNameWidth ? "" : cause.substr(0, room / 2);
  const std::string& name = row.pod.empty() ? row.name : row.pod;
  const size_t left = room - shown.size();
  return numbers + (name.size() <= left ? name : "..." + name.substr(name.size() - left + 3)) +
         shown;
}

}  // namespace

void TopView::press(int key) {
  for (size_t i = 0; i < top_columns().size(); ++i) {
    if (key == top_columns()[i].top->key.at(0)) sort_column = i;
  }
  if (key == 'r') ascending = !ascending;
  if (key == 'p') hides_processes = !hides_processes;
}

void TopView::step_sort_column(int step) {
  const size_t count = top_columns().size();
  sort_column = (sort_column + count + step) % count;
}

std::string top_keys() {
  std::string text = "q quit  sort:";
  for (const Formula& column : top_columns()) {
    text += fmt::format(" {} {}", column.top->key, column.top->name);
  }
  return text + "  r reverse  p procs";
}

std::vector<TopLine> top_lines(TopFrame frame, const TopView& view, std::optional<size_t> width) {
  std::vector<TopLine> lines = {{top_heading(view)}, {cgroup_line(frame.node, width), true}};
  sort_top_rows(frame.cgroups, view);
  for (TopRow& cgroup : frame.cgroups) {
    lines.push_back({printable(cgroup_line(cgroup, width)), true});
    sort_top_rows(cgroup.processes, view);
    cgroup.processes.resize(
        std::min(cgroup.processes.size(), view.hides_processes ? 0 : view.processes));
    for (const TopRow& process : cgroup.processes) {
      lines.push_back({top_numbers(process) + "  " + printable(process.name)});
    }
  }
  return lines;
}

}  // namespace pmuscope
