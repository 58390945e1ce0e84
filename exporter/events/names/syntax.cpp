#include "events/names/syntax.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "base/error.h"
#include "base/text.h"

namespace pmuscope {
namespace {

bool is_name_character(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_' || c == '-' || c == '.';
}

bool is_name(std::string_view text) {
  return !text.empty() && text[0] != '.' && std::ranges::all_of(text, is_name_character);
}

bool is_pattern_character(char c) { return is_name_character(c) || c == '*' || c == '?'; }

// Tells modifiers from a tracepoint's name. The letters are all of perf's modifiers, plus U and K.
bool looks_like_modifiers(std::string_view text) {
  if (text.find_first_of("*?") != std::string_view::npos) return false;
  return text.size() <= 2 || text.find_first_not_of("uUkKhHGpPDWISebRX") == std::string_view::npos;
}

std::string excerpt(std::string_view text) { return printable(text.substr(0, 60)); }

class ListParser {
 public:
  explicit ListParser(std::string_view list)
      : typed_(list), lower_(lower_case(list)), rest_(lower_) {}
  ListParser(const ListParser&) = delete;

  std::vector<EventSpec> parse() {
    while (skip_separators()) {
      if (take('{')) {
        parse_group();
      } else {
        parse_event(0);
      }
      expect_separator();
    }
    return std::move(specs_);
  }

 private:
  [[noreturn]] void fail(std::string_view problem) const {
    throw UsageError(fmt::format(
        "bad event list {}: {}; write events as in 'cycles:u,{{branches,branch-misses}},"
        "cpu/event=0x85,umask=0x0e,name=walks/'",
        rest_.empty() ? "at its end" : "at '" + excerpt(rest_) + "'", problem));
  }

  bool take(char c) {
    if (!rest_.starts_with(c)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  std::string_view next_word() const {
    const auto end = std::ranges::find_if_not(rest_, is_pattern_character);
    return rest_.substr(0, static_cast<size_t>(end - rest_.begin()));
  }

  std::string_view take_word() {
    const std::string_view word = next_word();
    rest_.remove_prefix(word.size());
    return word;
  }

  // Returns the same part of the list in its original letter case. `part` points into lower_.
  std::string_view as_typed(std::string_view part) const {
    return typed_.substr(static_cast<size_t>(part.data() - lower_.data()), part.size());
  }

  void skip(std::string_view characters) {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(characters), rest_.size()));
  }

  bool skip_separators() {
    skip(", \t\r\n");
    return !rest_.empty();
  }

  // A line break separates as a comma does, so that a list can be a block in a YAML file.
  void expect_separator() {
    skip(" \t\r");
    if (!rest_.empty() && rest_.find_first_of(",\n}") != 0) fail("expected a comma");
  }

  void parse_group() {
    const size_t first = specs_.size();
    ++groups_;
    while (skip_separators() && !rest_.starts_with('}')) {
      if (rest_.starts_with('{')) fail("groups do not nest");
      parse_event(groups_);
      expect_separator();
    }
    if (!take('}')) fail("a '{' has no '}'");
    if (specs_.size() == first) fail("the group before this is empty");
    if (take(':')) parse_modifiers(first);
  }

  void parse_event(size_t braces) {
    if (specs_.size() == kMaxListedEvents) {
      throw UsageError(fmt::format("more than {} events are listed; name fewer", kMaxListedEvents));
    }
    const std::string_view entry = rest_;
    const std::string_view head = next_word();
    if (head.empty() || head[0] == '.') fail("expected the name of an event");
    specs_.push_back({.head = std::string(take_word()), .braces = braces});
    EventSpec& spec = specs_.back();
    const bool has_terms = take('/');
    if (has_terms) parse_slashes(spec);
    bool has_modifiers = take(':') || (has_terms && !next_word().empty());
    if (has_modifiers && !has_terms && !looks_like_modifiers(as_typed(next_word()))) {
      spec.tracepoint = take_word();
      has_modifiers = take(':');
    }
    if (has_modifiers) parse_modifiers(specs_.size() - 1);
    if (spec.tracepoint.empty() && !is_name(head)) fail("only a tracepoint takes '*' and '?'");
    if (spec.label.empty()) spec.label = as_typed(entry.substr(0, entry.size() - rest_.size()));
  }

  void parse_slashes(EventSpec& spec) {
    const size_t end = rest_.find('/');
    if (end == std::string_view::npos) fail("the terms have no closing '/'");
    for (const std::string_view part : split(rest_.substr(0, end), ',')) {
      const std::string_view term = trimmed(part);
      if (term.starts_with("name=")) {
        const std::string_view name = trimmed(term.substr(5), " '\"");
        if (!is_name(name)) fail("name= takes letters, digits, '_', '-' and '.'");
        spec.stem = name;
        spec.label = as_typed(name);
      } else if (term.starts_with("period=")) {
        // `perf list --details` shows one for each event. It has no meaning for a count.
      } else if (!term.empty()) {
        spec.terms_text += (spec.terms_text.empty() ? "" : ",") + std::string(term);
      }
    }
    spec.terms = parse_terms(spec.terms_text);
    rest_.remove_prefix(end + 1);
  }

  void parse_modifiers(size_t first_spec) {
    // Case matters here alone: to perf, :h is the hypervisor and :H the host.
    const std::string_view letters = as_typed(take_word());
    const auto has = [&](const char* some) { return letters.find_first_of(some) != letters.npos; };
    const auto precision = static_cast<int>(std::ranges::count(letters, 'p'));
    // :W (weak group) is accepted and ignored, since pmuscope splits any group that does not fit.
    if (letters.empty() || letters.find_first_not_of("uUkKhHGpPDW") != letters.npos ||
        precision >= Modifiers::kHighestPrecision) {
      throw UsageError(fmt::format(
          "':{}' after '{}' is not a modifier: use :u (user mode), :k (kernel mode), :h "
          "(hypervisor), :H (host), :G (guests), :p to :ppp or :P (precise samples), or :D "
          "(pinned)",
          excerpt(letters), excerpt(specs_.back().head)));
    }
    for (size_t i = first_spec; i < specs_.size(); ++i) {
      Modifiers& modifiers = specs_[i].modifiers;
      modifiers.user |= has("uU");
      modifiers.kernel |= has("kK");
      modifiers.hypervisor |= has("h");
      modifiers.host |= has("H");
      modifiers.guest |= has("G");
      modifiers.pinned |= has("D");
      modifiers.precision =
          has("P") ? Modifiers::kHighestPrecision : std::max(modifiers.precision, precision);
    }
  }

  std::string_view typed_;
  std::string lower_;
  std::string_view rest_;  // of lower_
  std::vector<EventSpec> specs_;
  size_t groups_ = 0;
};

}  // namespace

std::vector<Term> parse_terms(std::string_view text) {
  std::vector<Term> terms;
  for (const std::string_view part : split(text, ',')) {
    const size_t equals = part.find('=');
    Term term{.key = std::string(trimmed(part.substr(0, equals)))};
    if (equals != std::string_view::npos) {
      const std::string_view number = trimmed(part.substr(equals + 1));
      term.value = number.starts_with("0x") ? parse_integer<uint64_t>(number.substr(2), 16)
                                            : parse_integer<uint64_t>(number);
    }
    if (!is_name(term.key) || (equals != std::string_view::npos && !term.value)) {
      throw UsageError(fmt::format(
          "bad event term '{}': write KEY=NUMBER with a decimal or 0x number of at most 64 bits",
          excerpt(part)));
    }
    terms.push_back(std::move(term));
  }
  return terms;
}

std::vector<EventSpec> parse_event_list(std::string_view list) {
  if (list.size() > kMaxEventListBytes) {
    throw UsageError(
        fmt::format("the event list is longer than {} bytes; shorten it", kMaxEventListBytes));
  }
  if (list.starts_with("\xef\xbb\xbf")) list.remove_prefix(3);
  std::vector<EventSpec> specs = ListParser(list).parse();
  if (specs.empty()) {
    throw UsageError("the event list is empty; name an event or a preset such as 'default'");
  }
  return specs;
}

}  // namespace pmuscope
