#include "events/names/stem.h"

#include <fmt/core.h>

#include "events/plan/stem.h"

namespace pmuscope {
namespace {

constexpr size_t kMaxStemBytes = 128;

}  // namespace

std::string stem_problem(const std::string& stem) {
  if (stem.empty()) return "it has no letter or digit";
  if (stem.size() > kMaxStemBytes) return fmt::format("it is over {} bytes long", kMaxStemBytes);
  if (fails_lint(stem)) return "`promtool check metrics` takes it for a unit or a metric type";
  return "";
}

}  // namespace pmuscope
