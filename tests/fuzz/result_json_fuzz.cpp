// Any file is either refused by name, or is a result that `diff` shows and that reads back alike.

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "cli/diff/diff_table.h"
#include "cli/diff/result_file.h"
#include "cli/results/result_json.h"
#include "fuzz/fuzz.h"

using namespace pmuscope;
using namespace pmuscope::test;

namespace {

void require_safe_table(const StatResult& result) {
  static const StatResult first = result_from_text(
      R"({"format_version":1,"ops":10,"events":{"cycles":{"value":900,"stddev":5}}})", "first");
  const std::string table = format_diff_table(compare_results({{"a", first}, {"b", result}}));
  require(std::ranges::none_of(table, [](unsigned char c) { return c < ' ' && c != '\n'; }));
}

void require_same_counts_when_saved(const StatResult& result) {
  const StatResult again = result_from_text(result_to_json(result), "saved");
  require(again.events.size() == result.events.size() && again.ops == result.ops);
  for (const EventCount& event : result.events) {
    const std::optional<Measure> count = again.count(event.stem);
    require(count.has_value() == event.count.has_value());
    require(!count || (count->value == event.count->value && count->stddev == event.count->stddev));
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  StatResult result;
  try {
    result = result_from_text(as_text(data, size), "input");
  } catch (const UsageError& error) {
    const std::string_view message = error.what();
    require(message.starts_with("input: ") && printable(message) == message);
    return 0;
  }
  require_safe_table(result);
  require_same_counts_when_saved(result);
  return 0;
}
