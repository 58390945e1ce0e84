#include "base/duration.h"

#include <fmt/core.h>

#include <charconv>
#include <map>

#include "base/error.h"

namespace pmuscope {

Duration parse_duration(std::string_view text) {
  static const std::map<std::string_view, double> kUnitSeconds = {
      {"ns", 1e-9}, {"us", 1e-6}, {"µs", 1e-6}, {"ms", 1e-3},    {"s", 1},
      {"m", 60},    {"h", 3600},  {"d", 86400}, {"w", 7 * 86400}};
  constexpr double kMaxSeconds = 365 * 86400;
  if (text == "0") return {};
  double seconds = 0;
  std::string_view rest = text;
  do {
    double number = -1;
    const char* end =
        std::from_chars(rest.data(), rest.data() + rest.size(), number, std::chars_format::fixed)
            .ptr;
    rest.remove_prefix(static_cast<size_t>(end - rest.data()));
    const auto unit = kUnitSeconds.find(rest.substr(0, rest.find_first_of("0123456789")));
    if (!(number >= 0) || unit == kUnitSeconds.end() ||
        seconds + number * unit->second > kMaxSeconds) {
      throw UsageError(
          fmt::format("'{}' is not a duration of at most 365d; write a number and a unit, like "
                      "30s, 5m or 1h30m",
                      text));
    }
    seconds += number * unit->second;
    rest.remove_prefix(unit->first.size());
  } while (!rest.empty());
  return from_seconds(seconds);
}

}  // namespace pmuscope
