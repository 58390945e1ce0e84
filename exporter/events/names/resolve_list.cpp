// Whole lists: their presets, their repeats and the stems that clash.

#include <fmt/core.h>
#include <linux/perf_event.h>

#include <algorithm>

#include "base/text.h"
#include "events/names/catalog.h"
#include "events/names/entry.h"
#include "events/names/topdown_terms.h"
#include "events/plan/builtin_events.h"
#include "events/plan/stem.h"
#include "events/plan/topdown.h"

namespace pmuscope {
namespace {

std::vector<ResolvedEvent> resolve_preset(const Preset& preset, const EventSpec& spec, size_t place,
                                          const Machine& machine) {
  if (!spec.terms.empty() || !spec.stem.empty()) {
    throw UsageError(
        fmt::format("the preset '{}' takes no terms; `pmuscope events {}` lists its "
                    "events, which do",
                    spec.head, spec.head));
  }
  const bool is_topdown = preset.name == kTopdownPreset;
  std::vector<std::string_view> names = split(preset.events, ',');
  if (is_topdown) {
    for (const TopdownTerm& term : topdown_terms(machine).terms) names.push_back(term.term);
    if (names.empty()) names = {kAllSlots};  // to carry the reason
  }
  std::vector<ResolvedEvent> events;
  for (const std::string_view name : names) {
    EventSpec member = spec;
    member.head = lower_case(name);
    Modifiers& modifiers = member.modifiers;
    const GenericEvent* generic = find_generic_event(member.head);
    if (generic != nullptr && takes_no_counter(generic->builtin)) modifiers = {};
    if (generic != nullptr && generic->type == PERF_TYPE_SOFTWARE) {
      modifiers.host = modifiers.guest = false;
    }
    ResolvedEvent& event = events.emplace_back(resolve_spec(member, machine));
    if (!is_topdown) continue;
    event.topdown_set = kMaxListedEvents + 1 + place;  // above the number of any braces
    event.ratio += std::to_string(event.topdown_set);
    if (event.braces == 0) event.braces = event.topdown_set;
  }
  return events;
}

std::vector<ListedEntry> entries_without_suggestion(std::string_view list, const Machine& machine) {
  constexpr size_t kMaxEntries = 4096;
  std::vector<ListedEntry> entries;
  size_t place = 0;
  for (const EventSpec& spec : parse_event_list(list)) {
    const Preset* preset = spec.tracepoint.empty() ? find_preset(spec.head) : nullptr;
    std::vector<ResolvedEvent> events =
        preset != nullptr         ? resolve_preset(*preset, spec, place, machine)
        : spec.tracepoint.empty() ? std::vector{resolve_spec(spec, machine)}
                                  : resolve_tracepoints(spec, machine);
    const bool is_expanded =
        preset != nullptr || spec.label.find_first_of("*?") != std::string::npos;
    for (ResolvedEvent& event : events) {
      entries.push_back(
          {is_expanded ? event.name : spec.label, place, is_expanded, std::move(event)});
    }
    if (entries.size() > kMaxEntries) {
      throw UsageError(
          fmt::format("the list stands for over {} events; narrow its wildcards", kMaxEntries));
    }
    ++place;
  }
  return entries;
}

// Why pmuscope_node_STEM_total would be a bad metric name; empty if it is a good one.
std::string stem_problem(const std::string& stem) {
  constexpr size_t kMaxStemBytes = 128;
  if (stem.empty()) return "it has no letter or digit";
  if (stem.size() > kMaxStemBytes) return fmt::format("it is over {} bytes long", kMaxStemBytes);
  if (fails_lint(stem)) return "`promtool check metrics` takes it for a unit or a metric type";
  return "";
}

void require_good_stem(const ResolvedEvent& event) {
  const std::string problem = stem_problem(event.stem);
  if (problem.empty()) return;
  throw UsageError(
      fmt::format("the metric of '{}' cannot be called '{}': {}; choose another with name=, as in "
                  "EVENT/name=my_event/",
                  event.name.substr(0, 80), event.stem.substr(0, 80), problem));
}

}  // namespace

std::vector<ListedEntry> resolve_entries(std::string_view list, const Machine& machine) {
  try {
    return entries_without_suggestion(list, machine);
  } catch (const UnknownEvent& unknown) {
    suggest_another(unknown, machine);
  }
}

std::vector<ResolvedEvent> resolve_events(std::string_view list, const Machine& machine) {
  return merge_entries(resolve_entries(list, machine));
}

std::vector<ResolvedEvent> resolve_events_without_suggestion(std::string_view list,
                                                             const Machine& machine) {
  return merge_entries(entries_without_suggestion(list, machine));
}

std::vector<ResolvedEvent> merge_entries(std::vector<ListedEntry> entries) {
  std::vector<ResolvedEvent> events;
  for (ListedEntry& entry : entries) {
    ResolvedEvent& event = entry.event;
    require_good_stem(event);
    const auto earlier = std::ranges::find(events, event.stem, &ResolvedEvent::stem);
    const BuiltinEvent* fixed = builtin_with_stem(event.stem);
    const bool takes_a_fixed_stem = event.builtin != fixed && is_always_on(fixed);
    if (takes_a_fixed_stem || (earlier != events.end() && earlier->name != event.name)) {
      throw UsageError(fmt::format(
          "'{}' and {} would both be the metric '{}'; rename one with name=, as in "
          "EVENT/name=my_event/",
          event.name, takes_a_fixed_stem ? "an event that is always on" : "'" + earlier->name + "'",
          event.stem));
    }
    if (earlier == events.end()) {
      events.push_back(std::move(event));
    } else {
      if (earlier->braces == 0) earlier->braces = event.braces;
      if (earlier->topdown_set == 0) earlier->topdown_set = event.topdown_set;
    }
  }
  return events;
}

}  // namespace pmuscope
