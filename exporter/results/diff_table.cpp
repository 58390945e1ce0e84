#include "results/diff_table.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/table.h"

namespace pmuscope {
namespace {

std::string letter_of(size_t index) { return {static_cast<char>('A' + index)}; }

std::string ratio_cell(std::optional<double> ratio) {
  if (!ratio) return {};
  return std::isinf(*ratio) ? "from 0" : significant(*ratio) + "x";
}

std::string change_cell(Change change) {
  switch (change) {
    case Change::kWithinSpread:
      return "(within spread)";
    case Change::kChanged:
      return "*";
    case Change::kLargest:
      return "**";
    case Change::kNone:
      break;
  }
  return {};
}

std::string results_key(const Comparison& comparison) {
  std::vector<TableRow> rows;
  rows.reserve(comparison.results.size());
  for (const auto& [name, result] : comparison.results) {
    rows.push_back({letter_of(rows.size()), name,
                    result.runs > 1 ? fmt::format("{} runs", result.runs) : "", result.cpu_model,
                    result.target});
  }
  return format_table(rows, "lllll");
}

std::string side_by_side(const Comparison& comparison) {
  const size_t size = comparison.results.size();
  TableRow header = {comparison.per_op ? "Per operation" : "Counts", "A"};
  std::string alignment = "lr";
  for (size_t i = 1; i < size; ++i) {
    header.insert(header.end(), {letter_of(i), letter_of(i) + "/A", ""});
    alignment += "rrl";
  }
  std::vector<TableRow> rows = {header};
  bool in_figures = false;
  bool marked = false;
  for (const ComparedRow& row : comparison.rows) {
    if (row.derived && !in_figures) {
      in_figures = true;
      header[0] = "Derived";
      rows.insert(rows.end(), {TableRow(), header});
    }
    TableRow cells = {"  " + row.title, row.values[0].text};
    for (size_t i = 1; i < size; ++i) {
      const ComparedValue& value = row.values[i];
      cells.insert(cells.end(), {value.text, ratio_cell(value.ratio), change_cell(value.change)});
      marked = marked || value.change == Change::kLargest;
    }
    cells.push_back(row.remark);
    rows.push_back(std::move(cells));
  }
  return format_table(rows, alignment + 'l') +
         (marked
              ? "\n* changed by 5% or more, and by more than any spread   ** the largest changes\n"
              : "");
}

std::string ranking(const Comparison& comparison) {
  const auto complete_row = [&](const char* key) -> const ComparedRow* {
    const ComparedRow* row = comparison.find(key);
    const auto counted = [](const ComparedValue& value) { return value.measure.has_value(); };
    return row && std::all_of(row->values.begin(), row->values.end(), counted) ? row : nullptr;
  };
  std::vector<const ComparedRow*> columns;  // the first is the cost
  for (const char* key : {"cpu_seconds", "elapsed_seconds", "cycles", "instructions", "ipc"}) {
    if (const ComparedRow* row = complete_row(key)) columns.push_back(row);
  }
  if (columns.empty()) return {};

  const auto cost = [&](size_t i) { return columns[0]->values[i].measure->value; };
  std::vector<size_t> order(comparison.results.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(),
                   [&](size_t a, size_t b) { return cost(a) < cost(b); });
  std::vector<TableRow> rows = {{"", "", "cost"}};
  for (const ComparedRow* column : columns) rows[0].push_back(column->title);
  for (const size_t i : order) {
    TableRow row = {fmt::format("  {}.", rows.size()), comparison.results[i].name,
                    cost(order[0]) > 0 ? ratio_cell(cost(i) / cost(order[0])) : ""};
    for (const ComparedRow* column : columns) row.push_back(column->values[i].text);
    rows.push_back(std::move(row));
  }
  return "\nRanked by cost per operation, cheapest first\n" +
         format_table(rows, "rlr" + std::string(columns.size(), 'r'));
}

}  // namespace

std::string format_diff_table(const Comparison& comparison) {
  return results_key(comparison) + '\n' + side_by_side(comparison) +
         (comparison.per_op ? ranking(comparison) : "");
}

}  // namespace pmuscope
