#include <fmt/core.h>

#include <algorithm>
#include <memory>

#include "base/error.h"
#include "base/output.h"
#include "cli/diff/comparison.h"
#include "cli/diff/diff_table.h"
#include "cli/diff/result_file.h"
#include "cli/diff/thresholds.h"
#include "cli/flags/command.h"

namespace pmuscope {
namespace {

constexpr size_t kMaxDiffFiles = 26;  // lettered A to Z

struct DiffOptions {
  std::vector<std::string> files;
  std::vector<std::string> thresholds;
  bool beyond_spread = false;
  bool markdown = false;
};

int run_diff(const DiffOptions& options) {
  if (options.files.size() < 2 || options.files.size() > kMaxDiffFiles) {
    throw UsageError(fmt::format(
        "give 2 to {} files of `pmuscope stat --json` or `perf stat`: pmuscope diff A B",
        kMaxDiffFiles));
  }
  std::vector<Threshold> thresholds;
  for (const std::string& text : options.thresholds)
    std::ranges::move(parse_thresholds(text), std::back_inserter(thresholds));
  if (options.beyond_spread && thresholds.empty())
    throw UsageError("--beyond-spread needs --fail-above");
  std::vector<NamedResult> results;
  results.reserve(options.files.size());
  for (const std::string& file : options.files) results.push_back({file, read_result(file)});
  const Comparison comparison = compare_results(std::move(results));
  Output output(STDOUT_FILENO);
  if (!options.markdown) output.write(format_diff_table(comparison));
  for (const std::string& warning : comparison.warnings) tell_user("warning: " + warning);
  const std::vector<std::string> failures =
      exceeded_thresholds(comparison, thresholds, options.beyond_spread);
  if (options.markdown) {
    std::vector<std::string> remarks = failures;
    remarks.insert(remarks.end(), comparison.warnings.begin(), comparison.warnings.end());
    output.write(format_diff_markdown(comparison, remarks));
  }
  for (const std::string& failure : failures) tell_user(failure);
  return failures.empty() ? 0 : 1;
}

}  // namespace

Command diff_command() {
  const auto options = std::make_shared<DiffOptions>();
  return {"diff",
          "Show results of `stat --json` or perf stat side by side",
          {{"FILES", "A.json B.json", "Two or more results; each is compared with the first",
            &options->files},
           {"--fail-above", "METRIC:RATIO",
            "Exit 1 if METRIC is more than RATIO times the first result's; may be repeated",
            &options->thresholds},
           {"--beyond-spread", "", "Fail only if the change is also larger than the runs' spread",
            &options->beyond_spread},
           {"--markdown", "", "Write Markdown, as for a pull request", &options->markdown}},
          [options] { return run_diff(*options); }};
}

}  // namespace pmuscope
