#include "cli/diff/result_file.h"

#include <fmt/core.h>

#include "base/error.h"
#include "base/file.h"
#include "base/text.h"
#include "cli/diff/perf_output.h"
#include "cli/results/result_json.h"

namespace pmuscope {

StatResult result_from_text(std::string_view text, const std::string& file_name) {
  try {
    return is_perf_output(text) ? result_from_perf(text) : result_from_json(text);
  } catch (const UsageError& error) {
    throw UsageError(printable(fmt::format("{}: {}", file_name, error.what())));
  }
}

StatResult read_result(const std::string& path) {
  // The first release saved the whole command: up to 6 MiB, with six bytes for each at worst.
  constexpr size_t kMaxBytes = 40 << 20;
  return result_from_text(read_user_file(path, kMaxBytes), path);
}

}  // namespace pmuscope
