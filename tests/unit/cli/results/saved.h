#pragma once

#include <string>
#include <vector>

#include "cli/diff/comparison.h"
#include "cli/diff/result_file.h"
#include "cli/results/result_json.h"

namespace pmuscope {

inline StatResult saved(const std::string& name) {
  return read_result(TESTS_DIR "/data/" + name + ".json");
}

inline Comparison compare_saved(const std::vector<std::string>& names) {
  std::vector<NamedResult> results;
  results.reserve(names.size());
  for (const std::string& name : names) results.push_back({name, saved(name)});
  return compare_results(std::move(results));
}

// A result with these members beside the version.
inline StatResult written(const std::string& members) {
  return result_from_text("{\"format_version\": 1, " + members + "}", "a.json");
}

}  // namespace pmuscope
