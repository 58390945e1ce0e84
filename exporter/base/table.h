#pragma once

#include <string>
#include <string_view>
#include <vector>

// Numbers and tables for people to read.
namespace pmuscope {

// "1,234,567.89", whatever the locale.
std::string with_commas(double value, int decimals = 0);

// About three significant digits, without an exponent: "212,158", "16.9", "0.154", "0.0091".
std::string significant(double value);

// "512 KiB", "256 MiB", "1.50 GiB"
std::string in_bytes(double bytes);

using TableRow = std::vector<std::string>;

// One line for each row, with columns two spaces apart. `alignment` has an 'l' or an 'r' for each
// column. A row may be short, or empty for a blank line. Cells are made printable.
std::string format_table(const std::vector<TableRow>& rows, std::string_view alignment);

}  // namespace pmuscope
