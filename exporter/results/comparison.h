#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/result.h"

namespace pmuscope {

struct NamedResult {
  std::string name;  // of its file
  StatResult result;
};

enum class Change { kNone, kWithinSpread, kChanged, kLargest };

struct ComparedValue {
  std::optional<Measure> measure;
  std::string text;             // the number, or why there is none
  std::optional<double> ratio;  // to the first result's value; infinite if that was 0
  Change change = Change::kNone;
};

struct ComparedRow {
  std::string key;  // a stem, a figure's key or elapsed_seconds
  std::string title;
  bool derived = false;
  std::vector<ComparedValue> values;  // one for each result
  std::string remark;
};

// Two or more results, each held against the first.
struct Comparison {
  std::vector<NamedResult> results;
  bool per_op = false;  // counts are divided by each result's operations
  std::vector<ComparedRow> rows;
  std::vector<std::string> warnings;  // reasons why the results may not be comparable

  const ComparedRow* find(std::string_view key) const;
};

Comparison compare_results(std::vector<NamedResult> results);

// One limit of --fail-above.
struct Gate {
  std::string metric;
  double ratio = 1;
};

// Reads "METRIC:RATIO[,...]". Throws UsageError.
std::vector<Gate> parse_gates(std::string_view text);

// A sentence for each result that is above a gate. Throws UsageError if a gate's metric is not in
// every result: what was not measured must not pass.
std::vector<std::string> failed_gates(const Comparison& comparison, const std::vector<Gate>& gates);

}  // namespace pmuscope
