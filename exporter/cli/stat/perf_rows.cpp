#include "cli/stat/perf_rows.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "base/table.h"
#include "base/text.h"
#include "cli/results/event_index.h"
#include "cli/results/figures.h"
#include "cli/stat/stat_table.h"

namespace pmuscope {
namespace {

// The cells that -x and -I have in common.
struct PerfRow {
  std::string label;  // empty in a row that has only a figure
  std::string absence;
  double count = 0;
  int decimals = 0;
  std::string unit;
  double spread_percent = 0;  // of the mean, as perf gives it
  double running_ns = 0;
  double running_percent = 100;
  std::string figure;
  std::string figure_unit;
};

void put_figure(const Figure& figure, PerfRow& row) {
  const bool percent = figure.style.percent;
  row.figure = fmt::format("{:.{}f}", figure.measure.value * (percent ? 100 : 1),
                           figure.style.decimals.value_or(2));
  row.figure_unit = (percent ? "% " : "") + figure.style.unit;
}

void put_rate(double per_second, PerfRow& row) {
  std::string prefix;
  for (const char* larger : {"K", "M", "G"}) {
    if (per_second <= 1000) break;
    per_second /= 1000;
    prefix = larger;
  }
  row.figure = fmt::format("{:.3f}", per_second);
  row.figure_unit = prefix + "/sec";
}

PerfRow perf_row(const StatResult& result, const EventCount& event, const std::string& label,
                 const std::vector<Figure>& figures) {
  PerfRow row{.label = printable(label)};
  const bool in_ns = is_nanoseconds(event) || lower_case(label) == "system_time";
  row.unit = in_ns ? "ns" : is_time(event) ? "msec" : "";
  if (!event.count) {
    row.absence = '<' + describe_absence(event) + '>';
    return row;
  }
  const Measure& measure = *event.count;
  row.count = measure.value * (!is_time(event) ? 1 : in_ns ? 1e9 : 1e3);
  row.decimals = row.unit == "msec" ? 2 : 0;
  if (measure.stddev && measure.value > 0) {
    row.spread_percent =
        100 * *measure.stddev / measure.value / std::sqrt(static_cast<double>(result.runs));
  }
  const double cpu_seconds = result.count(kCpuSecondsStem).value_or(Measure()).value;
  row.running_percent = 100 * event.coverage.value_or(1);
  row.running_ns = in_ns ? row.count : cpu_seconds * 1e9 * event.coverage.value_or(1);
  // Shares and ratios are the same as perf's. Rates are worked out again, in perf's units.
  const auto figure = std::ranges::find_if(figures, [&](const Figure& each) {
    return each.stem == event.stem && (each.style.percent || each.style.decimals);
  });
  if (figure != figures.end() && !in_ns) {
    put_figure(*figure, row);
  } else if (cpu_seconds > 0) {
    put_rate(row.count / cpu_seconds, row);
  }
  return row;
}

std::vector<PerfRow> perf_rows(const StatResult& result, const std::vector<ShownEvent>& events) {
  const std::vector<Figure> figures = derive_figures(result);
  const EventIndex index(result);
  std::vector<PerfRow> rows;
  for (const ShownEvent& shown : events) {
    if (const EventCount* event = index.find(shown.stem)) {
      rows.push_back(perf_row(result, *event, shown.label, figures));
    }
  }
  for (const Figure& figure : figures) {
    if (figure.stem.empty()) put_figure(figure, rows.emplace_back());
  }
  return rows;
}

}  // namespace

std::string format_fields(const StatResult& result, const std::vector<ShownEvent>& events,
                          const RowContext& context, const std::string& separator) {
  std::string text;
  for (const PerfRow& row : perf_rows(result, events)) {
    std::vector<std::string> fields = {
        row.absence.empty() ? fmt::format("{:.{}f}", row.count, row.decimals) : row.absence,
        row.unit, row.label};
    if (context.cgroup) fields.push_back(printable(*context.cgroup));
    if (result.runs > 1) fields.push_back(fmt::format("{:.2f}%", row.spread_percent));
    fields.push_back(fmt::format("{:.0f}", row.running_ns));
    fields.push_back(fmt::format("{:.2f}", row.running_percent));
    if (row.label.empty()) fields.assign(fields.size(), "");
    fields.insert(fields.end(), {row.figure, row.figure_unit});
    if (context.seconds) fields.insert(fields.begin(), fmt::format("{:16.9f}", *context.seconds));
    text += fmt::format("{}\n", fmt::join(fields, separator));
  }
  return text;
}

std::string format_interval(const StatResult& result, const std::vector<ShownEvent>& events,
                            const RowContext& context) {
  std::string text;
  for (const PerfRow& row : perf_rows(result, events)) {
    const std::string count =
        row.absence.empty() ? with_commas(row.count, row.decimals) : row.absence;
    std::string line = fmt::format("{:16.9f} {:>18} {:<4} {:<32}", context.seconds.value_or(0),
                                   row.label.empty() ? "" : count, row.unit, row.label);
    if (context.cgroup) line += ' ' + printable(*context.cgroup);
    if (!row.figure.empty()) line += fmt::format(" # {:>8} {}", row.figure, row.figure_unit);
    if (row.running_percent < 99.995) line += fmt::format("  ({:.2f}%)", row.running_percent);
    text += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
  }
  return text;
}

}  // namespace pmuscope
