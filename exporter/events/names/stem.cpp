#include "events/names/stem.h"

#include <fmt/core.h>

#include "base/text.h"
#include "events/plan/stem.h"

namespace pmuscope {
namespace {

constexpr size_t kMaxStemBytes = 128;
constexpr std::string_view kTakenStems =
    "counted_seconds info memory_anon_bytes memory_anon_huge_bytes";

}  // namespace

std::string stem_problem(const std::string& stem) {
  if (stem.empty()) return "it has no letter or digit";
  if (stem.size() > kMaxStemBytes) return fmt::format("it is over {} bytes long", kMaxStemBytes);
  if (is_one_of(kTakenStems, stem)) return "another of pmuscope's metrics has that name";
  if (fails_lint(stem)) return "`promtool check metrics` takes it for a unit or a metric type";
  return "";
}

}  // namespace pmuscope
