#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "events/names/machine.h"
#include "events/names/syntax.h"
#include "events/plan/plan.h"

namespace pmuscope {

// How one PMU counts an event: as the sum of its parts.
struct Form {
  struct Part {
    Encoding encoding;
    std::string text;       // "0x0e08" or "generic:dTLB-load-misses"
    bool optional = false;  // left out of the sum where the kernel lacks it

    void leave_out_guests();
  };
  std::vector<Part> parts;
  double scale = 1;  // as in PlannedEvent; the same in all forms of an event

  const std::string& pmu() const { return parts.front().encoding.pmu; }
  std::string text() const;
};

// An event as the tables and sysfs describe it. Only a trial shows whether it counts.
struct ResolvedEvent {
  std::string name;
  std::string stem;
  const Source* source = nullptr;  // as in PlannedEvent
  bool hardware = true;            // it takes one of the core's counters
  std::vector<Form> forms;         // one for each PMU that has it
  std::string known_as;            // its generic or portable name, without modifiers; else empty
  std::string ratio;               // as in GenericEvent
  size_t braces = 0;               // as in EventSpec
  bool names_a_side = false;       // the list says :H or :G, so no other is tried
  Modifiers modifiers;             // as they were typed, for its samples
  size_t topdown_set = 0;  // those with the same one, if it is not 0, count together or not at all

  // If it needs counters and has no forms, as in MissingEvent.
  std::string reason;
  std::string advice;

  bool absent() const { return !takes_no_counter(source) && forms.empty(); }
  bool is_tracepoint() const;

  // Whether it is one of Intel's PERF_METRICS, which open only in a group that `slots` leads.
  bool needs_slots() const;
};

// An event as it was typed, or one of those that a preset or a wildcard stands for.
struct ListedEntry {
  std::string label;  // as in EventSpec
  size_t place = 0;   // of the entry in the list
  bool is_expanded = false;
  ResolvedEvent event;
};

// As resolve_events, but with the repeats. Throws UsageError.
std::vector<ListedEntry> resolve_entries(std::string_view list, const Machine& machine);

// Merges the repeats. Throws UsageError for a bad stem, or two events with one.
std::vector<ResolvedEvent> merge_entries(std::vector<ListedEntry> entries);

// The list's events in order, with presets expanded and repeats merged. Throws UsageError.
std::vector<ResolvedEvent> resolve_events(std::string_view list, const Machine& machine);

// The same, but it spares the search of thousands of names for one that is like an unknown one.
std::vector<ResolvedEvent> resolve_events_without_suggestion(std::string_view list,
                                                             const Machine& machine);

// Every event that has a name on this machine.
std::vector<ResolvedEvent> named_events(const Machine& machine);

// perf's counter on a whole CPU for what a source counts; nothing if perf has none.
std::optional<Form> perf_form(const Source& source);

}  // namespace pmuscope
