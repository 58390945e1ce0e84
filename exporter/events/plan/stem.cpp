#include "events/plan/stem.h"

#include <fmt/format.h>

#include <cctype>
#include <map>
#include <vector>

#include "base/text.h"

namespace pmuscope {
namespace {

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

std::vector<std::string> words_of(std::string_view name) {
  std::vector<std::string> words(1);
  for (const unsigned char c : name) {
    if (std::isalnum(c) != 0) {
      words.back() += static_cast<char>(std::tolower(c));
    } else if (!words.back().empty()) {
      words.emplace_back();
    }
  }
  if (words.back().empty()) words.pop_back();
  return words;
}

}  // namespace

bool fails_lint(std::string_view word) {
  if (is_one_of(kLintedWords, word) || is_one_of(kOtherUnits, word)) return true;
  constexpr size_t kLongestPrefix = 5;
  for (size_t size = 1; size <= kLongestPrefix && size < word.size(); ++size) {
    const std::string_view unit = word.substr(size);
    if (is_one_of(kUnitPrefixes, word.substr(0, size)) &&
        (is_one_of(kBaseUnits, unit) || is_one_of(kOtherUnits, unit))) {
      return true;
    }
  }
  return false;
}

std::string stem_of(std::string_view name) {
  std::vector<std::string> kept;
  for (const std::string& word : words_of(name)) {
    if (kept.empty() || !fails_lint(kept.back())) kept.emplace_back();
    kept.back() += word;
  }
  while (kept.size() > 1 && fails_lint(kept.back())) {
    kept[kept.size() - 2] += kept.back();
    kept.pop_back();
  }
  return fmt::format("{}", fmt::join(kept, "_"));
}

std::string stem_for(std::string_view name) {
  static const std::map<std::string, std::string> kAliases = {
      {"task_clock", "cpu_seconds"},    {"cpu_clock", "cpu_seconds"},
      {"cpu_cycles", "cycles"},         {"branch_instructions", "branches"},
      {"faults", "page_faults"},        {"cs", "context_switches"},
      {"migrations", "cpu_migrations"}, {"runqueue_wait", "runqueue_wait_seconds"},
      {"system_time", "system_seconds"}};
  std::string stem = stem_of(name);
  const auto alias = kAliases.find(stem);
  return alias == kAliases.end() ? stem : alias->second;
}

}  // namespace pmuscope
