#include "profiling/formats/labelling.h"

#include <map>
#include <ranges>

#include "base/text.h"

namespace pmuscope {
namespace {

constexpr size_t kMaxTreeDepth = 2048;

StackLabel label_of(const Profile& profile, const OwnCode& own, const Frame& frame) {
  using Kind = StackLabel::Kind;
  const CodeSource& source = profile.sources.at(profile.functions.at(frame.function).source);
  Kind kind = own.is_own(frame) ? Kind::kOwn : Kind::kLibrary;
  if (source.kind == CodeSource::Kind::kKernel) kind = Kind::kKernel;
  if (source.kind == CodeSource::Kind::kJit && kind == Kind::kOwn) kind = Kind::kJit;
  return {printable(frame_name(profile, frame)), printable(source.name), kind};
}

}  // namespace

LabelledStacks label_stacks(const Profile& profile, const OwnCode& own) {
  LabelledStacks labelled;
  std::map<StackLabel, uint32_t> ids;
  const auto id_of = [&](const StackLabel& label) {
    const auto [entry, is_new] = ids.try_emplace(label, ids.size());
    if (is_new) labelled.labels.push_back(label);
    return entry->second;
  };
  std::vector<std::vector<uint32_t>> at_location(profile.locations.size());
  std::map<std::pair<uint64_t, std::vector<uint32_t>>, LabelledStack> merged;
  for (const NamedSample& sample : profile.samples) {
    std::vector<uint32_t> labels;
    for (const uint32_t location : sample.frames) {
      std::vector<uint32_t>& known = at_location.at(location);
      if (known.empty()) {
        for (const Frame& frame : frames_at(profile.locations[location]))
          known.push_back(id_of(label_of(profile, own, frame)));
      }
      labels.insert(labels.end(), known.begin(), known.end());
    }
    const bool is_too_deep = labels.size() > kMaxTreeDepth;
    labels.resize(std::min(labels.size(), kMaxTreeDepth));
    if (sample.end != StackEnd::kWhole || is_too_deep)
      labels.push_back(id_of({kCutShortName, "", StackLabel::Kind::kCutShort}));
    labels.push_back(id_of({printable(sample.comm)}));
    LabelledStack& stack = merged[{sample.tag, {labels.rbegin(), labels.rend()}}];
    stack.count += sample.count;
    stack.weight += sample.weight;
  }
  while (!merged.empty()) {
    const auto entry = merged.extract(merged.begin());
    auto& [tag, labels] = entry.key();
    labelled.stacks.push_back(
        {std::move(labels), entry.mapped().count, entry.mapped().weight, tag});
  }
  return labelled;
}

Profile profile_of(const LabelledStacks& labelled) {
  Profile profile;
  std::map<std::string, size_t> sources;
  for (const StackLabel& label : labelled.labels) {
    const auto [source, is_new] = sources.try_emplace(label.source, sources.size());
    if (is_new) profile.sources.push_back({.name = label.source});
    profile.locations.push_back({.function = static_cast<uint32_t>(profile.functions.size())});
    profile.functions.push_back({label.name, source->second});
  }
  for (const LabelledStack& stack : labelled.stacks) {
    profile.samples.push_back({.comm = labelled.labels[stack.labels[0]].name,
                               .count = stack.count,
                               .weight = stack.weight,
                               .frames = {stack.labels.rbegin(), stack.labels.rend() - 1},
                               .tag = stack.tag});
  }
  return profile;
}

std::optional<uint32_t> innermost_own(const LabelledStacks& labelled, const LabelledStack& stack) {
  OwnChoice<uint32_t> choice;
  for (auto id = stack.labels.rbegin(); id != stack.labels.rend(); ++id) {
    const auto& [name, source, kind] = labelled.labels[*id];
    const bool is_jit = kind == StackLabel::Kind::kJit;
    if ((is_jit || kind == StackLabel::Kind::kOwn) && choice.offer(*id, is_jit, source)) break;
  }
  return choice.chosen();
}

}  // namespace pmuscope
