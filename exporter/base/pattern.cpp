#include "base/pattern.h"

#include <fmt/core.h>

#include <array>

#include "base/error.h"
#include "base/trial_run.h"

namespace pmuscope {
namespace {

// regcomp writes out each repetition, and its time is exponential in some short expressions too.
void refuse_costly_pattern(const std::string& text, int syntax) {
  constexpr size_t kMaxMebibytes = 64;
  constexpr std::chrono::seconds kMaxTime{1};
  const auto compile = [&] {
    regex_t compiled;
    return ::regcomp(&compiled, text.c_str(), syntax) == REG_ESPACE ? "too large" : "";
  };
  if (result_within(kMaxMebibytes << 20, kMaxTime, compile) == "") return;
  throw UsageError(
      fmt::format("'{}' takes more than {} MiB or {} s of CPU to compile; use + or * for a large "
                  "count, and do not repeat a repetition",
                  text, kMaxMebibytes, kMaxTime.count()));
}

}  // namespace

Pattern::Pattern(const std::string& text, Syntax syntax) : text_(text), syntax_(syntax) {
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
  refuse_costly_pattern(text, syntax);
  compile_again();
}

void Pattern::compile_again() {
  auto compiled = std::make_unique<regex_t>();
  if (const int error = ::regcomp(compiled.get(), text_.c_str(), syntax_)) {
    std::array<char, 128> reason{};
    ::regerror(error, compiled.get(), reason.data(), reason.size());
    throw UsageError(fmt::format(
        "'{}' is not a POSIX extended regular expression ({}); write one like '^/kubepods'", text_,
        reason.data()));
  }
  compiled_ = {compiled.release(), [](regex_t* owned) {
                 ::regfree(owned);
                 delete owned;
               }};
}

bool Pattern::found_in(const std::string& text) const {
  return ::regexec(compiled_.get(), text.c_str(), 0, nullptr, 0) == 0;
}

std::vector<std::string_view> Pattern::captures_in(const std::string& text) const {
  std::vector<regmatch_t> matches(compiled_->re_nsub + 1);
  if (::regexec(compiled_.get(), text.c_str(), matches.size(), matches.data(), 0) != 0) return {};
  std::vector<std::string_view> captures;
  for (const auto& [start, end] : matches) {
    const bool took_part = start >= 0 && end >= start;
    captures.push_back(took_part ? std::string_view(text.begin() + start, text.begin() + end) : "");
  }
  return captures;
}

}  // namespace pmuscope
