#include "base/pattern.h"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <cctype>

#include "base/error.h"
#include "base/text.h"

namespace pmuscope {
namespace {

// Far more than a person writes, and few enough to quote in a message.
constexpr size_t kMaxPatternBytes = 4096;
// For one pattern's program and its cache of states. Untrusted text can fill the cache, and there
// may be 64 rules. When the cache is full, matching is slower but gives the same result.
constexpr int kMaxPatternMebibytes = 1;

[[noreturn]] void refuse_regex(std::string_view regex, std::string_view why) {
  throw UsageError(fmt::format("the regular expression '{}' {}", regex, why));
}

// The cause and the remedy of an error that RE2 reports.
std::string explain_re2_error(const RE2& failed) {
  switch (failed.error_code()) {
    case RE2::ErrorMissingParen:
      return "has a ( that is not closed; write \\( for the character";
    case RE2::ErrorUnexpectedParen:
      return "has a ) that closes nothing; write \\) for the character";
    case RE2::ErrorMissingBracket:
      return "has a [ that is not closed; write \\[ for the character";
    case RE2::ErrorTrailingBackslash:
      return R"(ends with a backslash; write \\ for the character)";
    case RE2::ErrorRepeatArgument:
      return "has a repetition with nothing before it; write .* for any text";
    case RE2::ErrorRepeatOp:
      return "repeats a repetition; put the first in parentheses, as in (a{2})+";
    case RE2::ErrorRepeatSize:
      return "has a repeat count that is out of order or over 1000 (nested counts multiply); write "
             "+ or * for a large count";
    case RE2::ErrorPatternTooLarge:
      return fmt::format("needs more than {} MiB; write + or * for a large count",
                         kMaxPatternMebibytes);
    default:
      return fmt::format(
          "is not valid ({}); use RE2's syntax, which is also Go's and has no look-around",
          failed.error());
  }
}

// Checks the character after a backslash.
void check_regex_escape(std::string_view regex, unsigned char escaped) {
  if (std::isdigit(escaped) != 0) {
    refuse_regex(regex,
                 "has a back-reference, which RE2 does not support; list the alternatives, "
                 "as in a/a|b/b for (a|b)/\\1");
  }
  if (escaped == '<' || escaped == '>') {
    refuse_regex(regex, "has \\< or \\>; write \\b for the edge of a word, or < and > alone");
  }
  // Above all \x2d, which RE2 reads as a hyphen but which systemd writes out in a cgroup's name.
  constexpr std::string_view kLetters = "dDsSwWbBAznrt";
  if (std::isalpha(escaped) != 0 && kLetters.find(static_cast<char>(escaped)) == kLetters.npos) {
    refuse_regex(regex, fmt::format(R"(has the escape \{0}; write \\{0} for a backslash and {0})",
                                    static_cast<char>(escaped)));
  }
}

// Refuses what RE2 would accept but read differently from grep -E or from Go. Returns the
// expression to compile.
std::string checked_regex(const std::string& regex, Pattern::BracketEscapes escapes) {
  // Each of these finds the next token. The first is used outside brackets.
  static const RE2 kToken(R"((?s)(\\.|\[\^?\]?|\(\?<\w|[*+?]\??|\{[0-9,]+\}\??|.))", RE2::Latin1);
  static const RE2 kBracketToken(R"((?s)(\\.|\[:\^?[a-z]+:\]|\[\..\.\]|\[=.=\]|.))", RE2::Latin1);
  static const RE2 kCounts(R"(\{(0|[1-9][0-9]{0,7})(,(0|[1-9][0-9]{0,7})?)?\})");

  std::string result;
  std::string token;
  bool in_brackets = false;
  for (re2::StringPiece rest(regex);
       RE2::Consume(&rest, in_brackets ? kBracketToken : kToken, &token); result += token) {
    if (token.size() == 1) {  // an ordinary character, an operator or a bracket
      in_brackets = in_brackets ? token != "]" : token == "[";
    } else if (token[0] == '\\') {
      if (in_brackets && token[1] != '\\' && escapes == Pattern::BracketEscapes::kRefused) {
        refuse_regex(regex, R"(has an escape between brackets; write \\ there for a backslash, )"
                            R"(other characters alone with - last, and 0-9 for \d)");
      }
      check_regex_escape(regex, token[1]);
    } else if (in_brackets) {  // [:alpha:], or POSIX's [.-.] or [=a=], which RE2 lacks
      if (token[1] != ':') refuse_regex(regex, "has " + token + "; write the character alone");
    } else if (token[0] == '[') {  // [^, or [] whose ] is an ordinary character
      in_brackets = true;
    } else if (token[0] == '(') {
      token.insert(2, "P");  // Debian 12's RE2 knows only the spelling (?P<name>...).
    } else if (token.back() == '?') {
      refuse_regex(regex, "has a lazy repetition, but the longest match wins; write [^ ]* or .*");
    } else if (!RE2::FullMatch(token, kCounts)) {
      // RE2 would take {,3} or {03} for ordinary text.
      refuse_regex(regex, "has the repeat count " + token + "; write one like {3} or {0,3}");
    }
  }
  return result;
}

}  // namespace

Pattern::Pattern(const std::string& regex, BracketEscapes escapes) {
  if (regex.size() > kMaxPatternBytes) {
    throw UsageError(
        fmt::format("the regular expression is over {} bytes; shorten it", kMaxPatternBytes));
  }
  RE2::Options options(RE2::Latin1);  // one character for each byte
  options.set_dot_nl(true);
  options.set_longest_match(true);
  options.set_max_mem(kMaxPatternMebibytes << 20);
  options.set_log_errors(false);

  const std::string checked = checked_regex(regex, escapes);
  compiled_ = std::make_shared<RE2>(checked, options);
  // Debian 12's RE2 misses a match if alternatives begin with the same byte above 127, as in
  // "été|étoile": its search for a literal prefix encodes that byte as UTF-8. An empty first item
  // turns that search off.
  if (compiled_->ok() && std::ranges::any_of(checked, [](unsigned char c) { return c > 127; })) {
    compiled_ = std::make_shared<RE2>(".{0}(?:" + checked + ")", options);
  }
  if (!compiled_->ok()) refuse_regex(regex, explain_re2_error(*compiled_));
  if (compiled_->CapturingGroupNames().size() != compiled_->NamedCapturingGroups().size()) {
    refuse_regex(regex, "gives two groups the same name; rename one");
  }
}

bool Pattern::found_in(std::string_view text) const {
  return RE2::PartialMatch({text.data(), text.size()}, *compiled_);
}

bool Pattern::matches_all_of(std::string_view text) const {
  return RE2::FullMatch({text.data(), text.size()}, *compiled_);
}

std::vector<std::string_view> Pattern::captures_in(std::string_view text) const {
  const int count = compiled_->NumberOfCapturingGroups() + 1;
  std::vector<re2::StringPiece> groups(count);
  if (!compiled_->Match({text.data(), text.size()}, 0, text.size(), RE2::UNANCHORED, groups.data(),
                        count)) {
    return {};
  }
  std::vector<std::string_view> captures;
  captures.reserve(groups.size());
  for (const auto& group : groups) captures.emplace_back(group.data(), group.size());
  return captures;
}

std::optional<size_t> Pattern::group_index(const std::string& number_or_name) const {
  if (const auto number = parse_integer<size_t>(number_or_name)) {
    const auto last = static_cast<size_t>(compiled_->NumberOfCapturingGroups());
    return *number <= last ? number : std::nullopt;
  }
  const auto& names = compiled_->NamedCapturingGroups();
  const auto named = names.find(number_or_name);
  return named == names.end() ? std::nullopt : std::optional<size_t>(named->second);
}

}  // namespace pmuscope
