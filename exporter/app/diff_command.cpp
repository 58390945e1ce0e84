#include <fmt/core.h>

#include <memory>

#include "app/command.h"
#include "base/error.h"
#include "base/output.h"
#include "results/comparison.h"
#include "results/diff_table.h"
#include "results/result_json.h"

namespace pmuscope {
namespace {

constexpr size_t kMaxDiffFiles = 26;  // lettered A to Z

struct DiffOptions {
  std::vector<std::string> files;
  std::vector<std::string> gates;
};

int run_diff(const DiffOptions& options) {
  if (options.files.size() < 2 || options.files.size() > kMaxDiffFiles) {
    throw UsageError(
        fmt::format("give 2 to {} files of `pmuscope stat --json`: pmuscope diff A.json B.json",
                    kMaxDiffFiles));
  }
  std::vector<Gate> gates;
  for (const std::string& text : options.gates) {
    for (Gate& gate : parse_gates(text)) gates.push_back(std::move(gate));
  }
  std::vector<NamedResult> results;
  results.reserve(options.files.size());
  for (const std::string& file : options.files) results.push_back({file, read_result(file)});
  const Comparison comparison = compare_results(std::move(results));
  Output(STDOUT_FILENO).write(format_diff_table(comparison));
  for (const std::string& warning : comparison.warnings) tell_user("warning: " + warning);
  const std::vector<std::string> failures = failed_gates(comparison, gates);
  for (const std::string& failure : failures) tell_user(failure);
  return failures.empty() ? 0 : 1;
}

}  // namespace

Command diff_command() {
  const auto options = std::make_shared<DiffOptions>();
  return {"diff",
          "Show results of `stat --json` side by side",
          {{"FILES", "A.json B.json", "Two or more results; each is compared with the first",
            &options->files},
           {"--fail-above", "METRIC:RATIO",
            "Exit 1 if METRIC is more than RATIO times the first result's; may be repeated",
            &options->gates}},
          [options] { return run_diff(*options); }};
}

}  // namespace pmuscope
