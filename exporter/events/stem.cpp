#include "events/stem.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"

namespace pmuscope {
namespace {

constexpr size_t kMaxStemBytes = 128;
constexpr std::string_view kTakenStems =
    "counted_seconds info memory_anon_bytes memory_anon_huge_bytes";

// The words that Prometheus's linter refuses in a name.
constexpr std::string_view kLintedWords =
    "s ms us ns sec b kb mb gb tb pb m h d counter gauge histogram summary";
constexpr std::string_view kBaseUnits =
    "amperes bytes celsius grams joules kelvin meters metres seconds volts";
constexpr std::string_view kOtherUnits =
    "minutes hours days weeks kelvins fahrenheit rankine inches yards miles bits calories pounds "
    "ounces";
constexpr std::string_view kUnitPrefixes =
    "pico nano micro milli centi deci deca hecto kilo kibi mega mibi giga gibi tera tebi peta pebi";

bool among(std::string_view words, std::string_view word) {
  return std::ranges::count(split(words, ' '), word) > 0;
}

bool fails_lint(std::string_view word) {
  return among(kLintedWords, word) || among(kOtherUnits, word) ||
         std::ranges::any_of(split(kUnitPrefixes, ' '), [&](std::string_view prefix) {
           if (!word.starts_with(prefix)) return false;
           const std::string_view unit = word.substr(prefix.size());
           return among(kBaseUnits, unit) || among(kOtherUnits, unit);
         });
}

}  // namespace

std::string stem_problem(const std::string& stem) {
  if (stem.empty()) return "it has no letter or digit";
  if (stem.size() > kMaxStemBytes) return fmt::format("it is over {} bytes long", kMaxStemBytes);
  if (among(kTakenStems, stem)) return "another of pmuscope's metrics has that name";
  for (const std::string_view word : split(stem, '_')) {
    if (fails_lint(word)) {
      return fmt::format("`promtool check metrics` takes '{}' for a unit or a metric type", word);
    }
  }
  return "";
}

}  // namespace pmuscope
