#include <fmt/core.h>

#include <filesystem>
#include <memory>

#include "base/error.h"
#include "base/output.h"
#include "base/text.h"
#include "cli/flags/command.h"
#include "cli/rules/render.h"

namespace pmuscope {
namespace {

struct RulesOptions {
  std::string values;
  std::string output;
};

int run_rules(const RulesOptions& options) {
  if (options.output.empty()) throw UsageError("give --output=DIRECTORY, where the files will go");
  for (const auto& [name, text] : render_rule_files(read_rule_settings(options.values))) {
    const auto path = std::filesystem::path(options.output) / name;
    std::error_code failure;
    std::filesystem::create_directories(path.parent_path(), failure);
    if (failure) {
      throw system_failure("make " + path.parent_path().string(), failure.value(),
                           "give an --output that you may write to");
    }
    Output(STDOUT_FILENO, path).write(text);
    fmt::print("{}\n", printable(path.string()));
  }
  return 0;
}

}  // namespace

Command rules_command() {
  const auto options = std::make_shared<RulesOptions>();
  return {
      .name = "rules",
      .summary = "Write the rule files and dashboards with your own thresholds",
      .flags = {{"-f,--values", "FILE", "YAML file with the key rules, as in the chart's values",
                 set_text(options->values)},
                {"-o,--output", "DIRECTORY", "Where the folders rules and dashboards go",
                 set_text(options->output)}},
      .run = [options] { return run_rules(*options); }};
}

}  // namespace pmuscope
