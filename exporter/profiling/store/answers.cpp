#include "profiling/store/answers.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "base/table.h"
#include "profiling/formats/flame_graph.h"
#include "profiling/formats/labelling.h"
#include "profiling/formats/pprof.h"

namespace pmuscope {
namespace {

constexpr size_t kListedChanges = 3;
constexpr double kLeastListedChange = 0.02;  // of the larger total

bool compares_revisions(const ProfileQuery& query) {
  return query.base && query.base->revision != query.selection.revision;
}

double seconds_of(const ProfileQuery& query, const StackSelection& selection,
                  const SelectedStacks& found) {
  return std::max(1.0, compares_revisions(query)
                           ? found.owner_seconds
                           : static_cast<double>(selection.to - selection.from));
}

// Moves the base's stacks in with the others, and its owners behind theirs.
void merge_base(QueryResult& result) {
  if (!result.base || !result.query.base) return;
  auto& [stacks, owners, seconds] = result.found;
  const double scale = seconds_of(result.query, result.query.selection, result.found) /
                       seconds_of(result.query, *result.query.base, *result.base);
  for (LabelledStack& stack : result.base->stacks.stacks) {
    for (uint32_t& label : stack.labels) label += static_cast<uint32_t>(stacks.labels.size());
    stack.weight = static_cast<uint64_t>(std::llround(static_cast<double>(stack.weight) * scale));
    stack.tag += owners.size();
    stacks.stacks.push_back(std::move(stack));
  }
  std::ranges::move(result.base->stacks.labels, std::back_inserter(stacks.labels));
  std::ranges::move(result.base->owners, std::back_inserter(owners));
}

// A new version's program or library may have another file name, and is still the same code. So a
// label of the base takes the source that its function has now, and a process that has gone takes
// the name of the heaviest new one.
void match_names(const LabelledStacks& now, LabelledStacks& base) {
  const auto processes_of = [](const LabelledStacks& all) {
    std::map<std::string, uint64_t> weights;
    for (const LabelledStack& stack : all.stacks)
      weights[all.labels[stack.labels[0]].name] += stack.weight;
    return weights;
  };
  const std::map<std::string, uint64_t> present = processes_of(now);
  std::map<std::string, uint64_t> arrived = present;
  for (const auto& [name, weight] : processes_of(base)) arrived.erase(name);
  const auto heaviest =
      std::ranges::max_element(arrived, {}, [](const auto& each) { return each.second; });
  const std::set<StackLabel> labels(now.labels.begin(), now.labels.end());
  for (StackLabel& label : base.labels) {
    if (labels.contains(label)) continue;
    const auto alike = labels.lower_bound({label.name});
    if (label.kind == StackLabel::Kind::kProcess) {
      if (heaviest != arrived.end()) label.name = heaviest->first;
    } else if (alike != labels.end() && alike->name == label.name && alike->kind == label.kind) {
      label = *alike;
    }
  }
}

std::map<std::string, std::string> labels_of(const StackOwner& owner) {
  std::map<std::string, std::string> labels = {
      {"cgroup", owner.cgroup}, {"workload", owner.workload},   {"namespace", owner.pod_namespace},
      {"pod", owner.pod},       {"container", owner.container}, {"revision", owner.revision}};
  std::erase_if(labels, [](const auto& label) { return label.second.empty(); });
  return labels;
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

// The own functions that changed most. One that has gone has no box, so only this shows it.
std::vector<std::string> largest_changes(const LabelledStacks& all, const QueryableEvent& event,
                                         double seconds) {
  struct Change {
    double before = 0;
    double after = 0;
  };
  std::map<std::string, Change> functions;
  Change total;
  for (const LabelledStack& stack : all.stacks) {
    const auto side = stack.tag == CallTree::kBaseTag ? &Change::before : &Change::after;
    const double rate = static_cast<double>(stack.weight) / seconds;
    total.*side += rate;
    if (const auto own = innermost_own(all, stack)) functions[all.labels[*own].name].*side += rate;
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

}  // namespace

std::string result_to_pprof(QueryResult result) {
  const size_t own_owners = result.found.owners.size();
  merge_base(result);
  const auto& [event, selection, base, notes] = result.query;
  Profile profile = profile_of(std::exchange(result.found.stacks, {}));
  for (const StackOwner& owner : result.found.owners) {
    const bool is_base = profile.labels_by_tag.size() >= own_owners;
    auto& labels = profile.labels_by_tag.emplace_back(labels_of(owner));
    if (is_base) labels[kPprofBaseLabel] = "true";
  }
  profile.event = event.is_time ? "cpu" : event.stem;
  profile.weight_is_time = event.is_time;
  profile.start_unix_ns = static_cast<uint64_t>(selection.from) * std::nano::den;
  profile.seconds = static_cast<double>(selection.to - selection.from);
  return profile_to_pprof(profile);
}

std::string result_to_flame_graph(QueryResult result) {
  const ProfileQuery& query = result.query;
  LabelledStacks& all = result.found.stacks;
  const size_t own_stacks = all.stacks.size();
  if (result.base) match_names(all, result.base->stacks);
  merge_base(result);
  double samples = 0;
  for (size_t i = 0; i < all.stacks.size(); ++i) {
    all.stacks[i].tag = i < own_stacks ? 0 : CallTree::kBaseTag;
    if (i < own_stacks) samples += static_cast<double>(all.stacks[i].count);
  }

  FlameGraphText words{
      fmt::format("{} samples of {} for {}", with_commas(samples),
                  query.event.is_time ? "CPU time" : query.event.name, describe(query.selection)),
      query.notes, query.base.has_value()};
  if (own_stacks == 0)
    words.notes.emplace_back("No samples: nothing of that name ran on this node then.");
  if (query.base) {
    words.notes.push_back(
        fmt::format("The base is {}. Colours compare {}.", describe(*query.base),
                    compares_revisions(query) ? "one cgroup's rate in each" : "the rates"));
    if (all.stacks.size() == own_stacks) {
      words.notes.emplace_back("The base has no samples on this node, so all looks new.");
    } else if (own_stacks > 0) {
      std::ranges::move(
          largest_changes(all, query.event, seconds_of(query, query.selection, result.found)),
          std::back_inserter(words.notes));
    }
  }
  return flame_graph_page(CallTree(std::move(all)), words);
}

}  // namespace pmuscope
