#include "events/syntax.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "base/error.h"
#include "base/text.h"

namespace pmuscope {
namespace {

constexpr std::string_view kBlanks = " \t\r\n";

std::string_view without_margin(std::string_view text, std::string_view margin = kBlanks) {
  const size_t start = text.find_first_not_of(margin);
  if (start == std::string_view::npos) return {};
  return text.substr(start, text.find_last_not_of(margin) + 1 - start);
}

bool is_name_character(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_' || c == '-' || c == '.';
}

bool is_name(std::string_view text) {
  return !text.empty() && text[0] != '.' && std::ranges::all_of(text, is_name_character);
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

  std::string_view take_name() {
    const auto end = std::ranges::find_if_not(rest_, is_name_character);
    const std::string_view name = rest_.substr(0, static_cast<size_t>(end - rest_.begin()));
    rest_.remove_prefix(name.size());
    return name;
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
    if (!is_name(rest_.substr(0, 1))) fail("expected the name of an event");
    specs_.push_back({.head = std::string(take_name()), .braces = braces});
    const bool has_terms = take('/');
    if (has_terms) parse_slashes(specs_.back());
    if (take(':') || (has_terms && is_name(rest_.substr(0, 1)))) parse_modifiers(specs_.size() - 1);
  }

  void parse_slashes(EventSpec& spec) {
    const size_t end = rest_.find('/');
    if (end == std::string_view::npos) fail("the terms have no closing '/'");
    for (const std::string_view part : split(rest_.substr(0, end), ',')) {
      const std::string_view term = without_margin(part);
      if (term.starts_with("name=")) {
        spec.stem = without_margin(term.substr(5), " '\"");
        if (!is_name(spec.stem)) fail("name= takes letters, digits, '_', '-' and '.'");
      } else if (!term.empty()) {
        spec.terms_text += (spec.terms_text.empty() ? "" : ",") + std::string(term);
      }
    }
    spec.terms = parse_terms(spec.terms_text);
    rest_.remove_prefix(end + 1);
  }

  void parse_modifiers(size_t first_spec) {
    // Case matters here alone: to perf, :h is the hypervisor and :H the host.
    const size_t start = typed_.size() - rest_.size();
    const std::string_view modifiers = typed_.substr(start, take_name().size());
    if (modifiers.empty() || modifiers.find_first_not_of("uUkKHG") != std::string_view::npos) {
      throw UsageError(
          fmt::format("':{}' after '{}' is not a modifier: use :u (user mode), :k (kernel mode), "
                      ":H (host) or :G (guests). A unit mask follows a dot, as in "
                      "itlb_misses.walk_completed, and tracepoints are not counted",
                      excerpt(modifiers), excerpt(specs_.back().head)));
    }
    for (size_t i = first_spec; i < specs_.size(); ++i) {
      specs_[i].user |= modifiers.find_first_of("uU") != std::string_view::npos;
      specs_[i].kernel |= modifiers.find_first_of("kK") != std::string_view::npos;
      specs_[i].host |= modifiers.find('H') != std::string_view::npos;
      specs_[i].guest |= modifiers.find('G') != std::string_view::npos;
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
    Term term{.key = std::string(without_margin(part.substr(0, equals)))};
    if (equals != std::string_view::npos) {
      const std::string_view number = without_margin(part.substr(equals + 1));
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
