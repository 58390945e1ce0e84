#include "profiling/store/answers.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <ratio>
#include <utility>

#include "base/table.h"
#include "profiling/formats/flame_graph.h"
#include "profiling/formats/hotspots.h"
#include "profiling/formats/pprof.h"
#include "profiling/stack/by_function.h"

namespace pmuscope {
namespace {

// A comparison's notes list at most this many functions, and only those that changed noticeably.
constexpr size_t kListedChanges = 3;
constexpr double kLeastListedChange = 0.02;  // of the larger total

bool compares_revisions(const ProfileQuery& query) {
  return query.base && query.base->revision != query.selection.revision;
}

double seconds_of(const ProfileQuery& query, const SelectedStacks& found) {
  return std::max(1.0, compares_revisions(query) ? found.owner_seconds : found.window_seconds);
}

// Moves the base's stacks into the found profile, scaled to the same length of time.
void merge_base(QueryResult& result) {
  if (!result.base || !result.query.base) return;
  const double scale =
      seconds_of(result.query, result.found) / seconds_of(result.query, *result.base);
  Profile& profile = result.found.profile;
  Profile base = std::move(result.base->profile);
  const auto first_location = static_cast<uint32_t>(profile.locations.size());
  FunctionAdder functions(profile);
  for (uint32_t i = 0; i < base.locations.size(); ++i) functions.add(function_at(base, i));
  profile.samples.reserve(profile.samples.size() + base.samples.size());
  for (StackSample& stack : base.samples) {
    for (uint32_t& frame : stack.frames) frame += first_location;
    stack.weight = static_cast<uint64_t>(std::llround(static_cast<double>(stack.weight) * scale));
    stack.label_set += static_cast<uint32_t>(profile.label_sets.size());
    stack.is_base = true;
    profile.samples.push_back(std::move(stack));
  }
  std::ranges::move(base.label_sets, std::back_inserter(profile.label_sets));
}

// A new version of a program or library may have another file name, and still be the same code.
// This renames the base's functions and processes, so that they line up with the current ones.
void match_names(Profile& all, uint32_t current_functions) {
  // A function that has gone from its source takes the source of a current function of that name.
  std::map<FunctionKey, size_t> sources;
  for (uint32_t i = 0; i < current_functions; ++i)
    sources[function_at(all, i)] = all.functions[i].source;
  for (uint32_t i = current_functions; i < all.functions.size(); ++i) {
    FunctionKey old = function_at(all, i);
    const auto alike = sources.lower_bound({old.name});
    if (sources.contains(old) || alike == sources.end()) continue;
    old.source = alike->first.source;
    if (old == alike->first) all.functions[i].source = alike->second;
  }

  // A process that has gone takes the name of the heaviest new process.
  std::map<std::string, uint64_t> present;
  for (const StackSample& stack : all.samples) {
    if (!stack.is_base) present[stack.comm] += stack.weight;
  }
  std::map<std::string, uint64_t> arrived = present;
  for (const StackSample& stack : all.samples) {
    if (stack.is_base) arrived.erase(stack.comm);
  }
  const auto heaviest =
      std::ranges::max_element(arrived, {}, [](const auto& each) { return each.second; });
  for (StackSample& stack : all.samples) {
    if (!arrived.empty() && !present.contains(stack.comm)) stack.comm = heaviest->first;
  }
}

std::string describe(const StackSelection& selection) {
  std::string text;
  for (const auto& [name, value] : {std::pair("cgroup", selection.cgroup),
                                    {"namespace", selection.pod_namespace},
                                    {"workload", selection.workload},
                                    {"revision", selection.revision}}) {
    if (value) text += fmt::format("{} {}, ", name, *value);
  }
  return fmt::format("{}{} s from {}", text.empty() ? "the node, " : text,
                     selection.to - selection.from, utc_text(selection.from));
}

// Notes on the own functions that changed most. A function that has gone has no box in the flame
// graph, so only these notes show it.
std::vector<std::string> largest_changes(const Profile& all, const QueryableEvent& event,
                                         double seconds) {
  struct Change {
    double before = 0;
    double after = 0;
  };
  std::map<std::string, Change> functions;
  Change total;
  const OwnCode own(all, {});
  for (const StackSample& stack : all.samples) {
    const auto side = stack.is_base ? &Change::before : &Change::after;
    const double rate = static_cast<double>(stack.weight) / seconds;
    total.*side += rate;
    if (const auto frame = own.innermost(stack)) functions[frame_name(all, *frame)].*side += rate;
  }
  const auto line = [&](const std::string& what, const Change& change) {
    const auto shown = [&](double rate) {
      return event.is_time ? fmt::format("{:.3f}", rate / 1e9) : with_commas(rate);
    };
    return fmt::format("{} from {} to {} {}.", what, shown(change.before), shown(change.after),
                       event.is_time ? "CPUs" : "a second");
  };
  std::multimap<double, std::string, std::greater<>> ranked;
  for (const auto& [name, change] : functions) {
    const double size = std::abs(change.after - change.before);
    if (size < kLeastListedChange * std::max(total.before, total.after)) continue;
    ranked.emplace(size, line(name + (change.after > change.before ? " rose" : " fell"), change));
  }
  std::vector<std::string> lines = {line("In all, it went", total)};
  for (const auto& [size, text] : ranked) {
    if (lines.size() <= kListedChanges) lines.push_back(text);
  }
  return lines;
}

// What the reader must know about the windows: where they were cut, and what they lack.
std::vector<std::string> window_notes(const QueryResult& result) {
  std::vector<std::string> notes = result.query.notes;
  std::ranges::copy(result.found.notes, std::back_inserter(notes));
  std::ranges::move(notes_on_runtimes(result.found.profile), std::back_inserter(notes));
  if (result.base) {
    for (const std::string& note : result.base->notes) notes.push_back("In the base: " + note);
  }
  return notes;
}

}  // namespace

std::string result_to_pprof(QueryResult result) {
  merge_base(result);
  const auto& [event, selection, base, notes] = result.query;
  Profile& profile = result.found.profile;
  profile.event = event.is_time ? "cpu" : event.stem;
  profile.weight_is_time = event.is_time;
  profile.start_unix_ns = static_cast<uint64_t>(selection.from) * std::nano::den;
  profile.seconds = static_cast<double>(selection.to - selection.from);
  return profile_to_pprof(profile, window_notes(result));
}

std::string result_to_flame_graph(QueryResult result) {
  const ProfileQuery& query = result.query;
  Profile& all = result.found.profile;
  const size_t current_stacks = all.samples.size();
  const auto samples = static_cast<double>(all.total().count);
  const auto current_functions = static_cast<uint32_t>(all.functions.size());
  merge_base(result);
  if (result.base) match_names(all, current_functions);

  FlameGraphText words{
      fmt::format("{} samples of {} for {}", with_commas(samples),
                  query.event.is_time ? "CPU time" : query.event.name, describe(query.selection)),
      window_notes(result), query.base.has_value()};
  if (current_stacks == 0 && result.found.notes.empty() && query.notes.empty())
    words.notes.emplace_back("No samples: nothing of that name ran on this node then.");
  if (query.base) {
    words.notes.push_back(
        fmt::format("The base is {}. Colours compare {}.", describe(*query.base),
                    compares_revisions(query) ? "one cgroup's rate in each" : "the rates"));
    if (all.samples.size() == current_stacks) {
      words.notes.emplace_back("The base has no samples on this node, so all looks new.");
    } else if (current_stacks > 0) {
      std::ranges::move(largest_changes(all, query.event, seconds_of(query, result.found)),
                        std::back_inserter(words.notes));
    }
  }
  return flame_graph_page(CallTree(std::move(all)), words);
}

}  // namespace pmuscope
