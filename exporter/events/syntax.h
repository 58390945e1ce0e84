#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace pmuscope {

constexpr size_t kMaxEventListBytes = 16384;
constexpr size_t kMaxListedEvents = 256;

// "umask=0x0e", or a bare word such as "edge".
struct Term {
  std::string key;
  std::optional<uint64_t> value;
};

// One entry of an event list, in lower case: HEAD[/TERMS/][:MODIFIERS].
struct EventSpec {
  std::string head;  // an event, a preset or, before terms, a PMU
  std::vector<Term> terms;
  std::string terms_text;  // as typed, without name=
  std::string stem;        // from name=
  bool user = false;       // :u
  bool kernel = false;     // :k
  bool host = false;       // :H
  bool guest = false;      // :G
  size_t braces = 0;       // which {...} holds it, from 1; 0 for none
};

// Throws UsageError.
std::vector<EventSpec> parse_event_list(std::string_view list);

// The terms of a sysfs event file, or of the text between slashes. Throws UsageError.
std::vector<Term> parse_terms(std::string_view text);

}  // namespace pmuscope
