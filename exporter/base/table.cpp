#include "base/table.h"

#include <fmt/core.h>
#include <utf8.h>

#include <algorithm>
#include <cmath>

#include "base/text.h"

namespace pmuscope {
namespace {

size_t character_count(const std::string& text) {
  return static_cast<size_t>(utf8::distance(text.begin(), text.end()));
}

}  // namespace

std::string with_commas(double value, int decimals) {
  std::string text = fmt::format("{:.{}f}", value, decimals);
  const size_t sign = text.starts_with('-') ? 1 : 0;
  for (size_t end = std::min(text.find('.'), text.size()); end > sign + 3; end -= 3) {
    text.insert(end - 3, ",");
  }
  return text;
}

std::string significant(double value) {
  constexpr double kMaxDecimals = 12;
  if (value == 0 || !std::isfinite(value)) return with_commas(value);
  const double magnitude = std::floor(std::log10(std::abs(value)));
  const double decimals = (magnitude < -2 ? 1 : 2) - magnitude;
  return with_commas(value, static_cast<int>(std::clamp(decimals, 0.0, kMaxDecimals)));
}

std::string in_bytes(double bytes) {
  if (bytes == 0) return "0";
  for (const char* unit : {" KiB", " MiB"}) {
    bytes /= 1024;
    if (std::abs(bytes) < 1024) return significant(bytes) + unit;
  }
  return significant(bytes / 1024) + " GiB";
}

std::string format_table(const std::vector<TableRow>& rows, std::string_view alignment) {
  std::vector<size_t> widths(alignment.size());
  for (const TableRow& row : rows) {
    for (size_t i = 0; i < row.size(); ++i) {
      widths.at(i) = std::max(widths.at(i), character_count(printable(row[i])));
    }
  }
  std::string text;
  for (const TableRow& row : rows) {
    std::string line;
    for (size_t i = 0; i < row.size(); ++i) {
      if (widths[i] == 0) continue;
      const std::string cell = printable(row[i]);
      const std::string padding(widths[i] - character_count(cell), ' ');
      line += alignment[i] == 'r' ? padding + cell : cell + padding;
      line += "  ";
    }
    line.erase(line.find_last_not_of(' ') + 1);
    text += line + '\n';
  }
  return text;
}

}  // namespace pmuscope
