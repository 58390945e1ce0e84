#include "ledger/cgroup_filter.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/error.h"
#include "base/trial_run.h"

namespace pmuscope {
namespace {

constexpr int kPatternSyntax = REG_EXTENDED | REG_NOSUB;

// regcomp writes out each repetition, and its time is exponential in some short expressions too.
void refuse_costly_pattern(const std::string& text) {
  constexpr size_t kMaxMebibytes = 64;
  constexpr std::chrono::seconds kMaxTime{1};
  const auto compile = [&] {
    regex_t compiled;
    return ::regcomp(&compiled, text.c_str(), kPatternSyntax) != REG_ESPACE;
  };
  if (succeeds_within(kMaxMebibytes << 20, kMaxTime, compile)) return;
  throw UsageError(
      fmt::format("'{}' takes more than {} MiB or {} s of CPU to compile; use + or * for a large "
                  "count, and do not repeat a repetition",
                  text, kMaxMebibytes, kMaxTime.count()));
}

}  // namespace

Pattern::Pattern(const std::string& text) {
  constexpr size_t kMaxBytes = 4096;
  if (text.size() > kMaxBytes) {
    throw UsageError(fmt::format("the expression is over {} bytes; shorten it", kMaxBytes));
  }
  // regcomp would take \d for the letter d.
  for (size_t at = text.find('\\'); at != std::string::npos; at = text.find('\\', at + 2)) {
    if (text[at + 1] == 'd' || text[at + 1] == 'D') {
      throw UsageError(
          fmt::format("'{}' is read as a POSIX expression; write [0-9] for \\d", text));
    }
  }
  refuse_costly_pattern(text);
  auto compiled = std::make_unique<regex_t>();
  if (const int error = ::regcomp(compiled.get(), text.c_str(), kPatternSyntax)) {
    std::array<char, 128> reason{};
    ::regerror(error, compiled.get(), reason.data(), reason.size());
    throw UsageError(fmt::format(
        "'{}' is not a POSIX extended regular expression ({}); write one like '^/kubepods'", text,
        reason.data()));
  }
  compiled_ = {compiled.release(), [](regex_t* owned) {
                 ::regfree(owned);
                 delete owned;
               }};
}

bool Pattern::found_in(const std::string& path) const {
  return ::regexec(compiled_.get(), path.c_str(), 0, nullptr, 0) == 0;
}

std::string CgroupFilter::exported_path(std::string path) const {
  auto level = static_cast<size_t>(std::count(path.begin(), path.end(), '/'));
  for (; path.size() > 1; --level) {
    if (level <= depth.value_or(level) && (!include || include->found_in(path)) &&
        !(exclude && exclude->found_in(path))) {
      return path;
    }
    path.erase(path.rfind('/'));
  }
  return "/";
}

}  // namespace pmuscope
