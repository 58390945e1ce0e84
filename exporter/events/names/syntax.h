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

struct Modifiers {
  static constexpr int kHighestPrecision = 4;

  bool user = false;        // :u
  bool kernel = false;      // :k
  bool hypervisor = false;  // :h
  bool host = false;        // :H
  bool guest = false;       // :G
  bool pinned = false;      // :D
  int precision = 0;        // 1 to 3 from :p to :ppp, or the highest from :P
};

// One entry of an event list, in lower case: HEAD[/TERMS/][:MODIFIERS] or
// HEAD:TRACEPOINT[:MODIFIERS].
struct EventSpec {
  std::string head;        // an event, a preset, a tracepoint's system or, before terms, a PMU
  std::string tracepoint;  // the tracepoint and the head may have wildcards
  std::vector<Term> terms;
  std::string terms_text;  // as typed, without name=
  std::string stem;        // from name=
  std::string label;       // as perf prints it: the entry or its name=, in the case that was typed
  Modifiers modifiers;
  size_t braces = 0;  // which {...} holds it, from 1; 0 for none
};

// Throws UsageError.
std::vector<EventSpec> parse_event_list(std::string_view list);

// The terms of a sysfs event file, or of the text between slashes. Throws UsageError.
std::vector<Term> parse_terms(std::string_view text);

}  // namespace pmuscope
