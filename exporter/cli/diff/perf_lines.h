#pragma once

#include <optional>
#include <string>
#include <string_view>

// Reads one line of `perf stat` in any of its three formats: the table, -x and -j.
namespace pmuscope {

struct PerfLine {
  std::string event;  // empty if the line only continues the line above
  std::string unit;
  std::optional<double> count;
  bool has_fraction = false;
  bool supported = true;
  std::optional<double> spread_percent;  // the standard deviation of the mean
  std::optional<double> counted_percent;
};

// Parses a number as a locale writes it, with or without grouped digits. Returns nothing on
// failure.
std::optional<double> local_number(std::string_view text, char decimal_mark);

// These return nothing for a line that is not one event's total.
std::optional<PerfLine> read_table_line(std::string_view line, char decimal_mark);
std::optional<PerfLine> read_csv_line(std::string_view line);
std::optional<PerfLine> read_json_line(std::string_view line);

}  // namespace pmuscope
