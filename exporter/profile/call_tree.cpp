#include "profile/call_tree.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/text.h"

namespace pmuscope {
namespace {

constexpr size_t kMaxTreeDepth = 2048;

CallTree::Label label_of(const Profile& profile, const OwnCode& own, const Frame& frame) {
  using Kind = CallTree::Kind;
  const CodeSource& source = profile.sources.at(profile.functions.at(frame.function).source);
  Kind kind = own.is_own(frame) ? Kind::kOwn : Kind::kLibrary;
  if (source.kind == CodeSource::Kind::kKernel) kind = Kind::kKernel;
  if (source.kind == CodeSource::Kind::kJit && kind == Kind::kOwn) kind = Kind::kJit;
  return {printable(frame_name(profile, frame)), printable(source.name), kind};
}

}  // namespace

CallTree::CallTree(const Profile& profile, const OwnCode& own) {
  // Labels get their numbers once all are known, so that numbers sort as names do.
  std::map<Label, uint32_t> ids;
  const uint32_t& cut = ids[{kCutShortName, "", Kind::kCutShort}];
  std::vector<std::vector<const uint32_t*>> at_location(profile.locations.size());
  for (const NamedSample& sample : profile.samples) {
    ids[{printable(sample.comm)}];
    for (const uint32_t location : sample.frames) {
      if (!at_location.at(location).empty()) continue;
      for (const Frame& frame : frames_at(profile.locations[location])) {
        at_location[location].push_back(&ids[label_of(profile, own, frame)]);
      }
    }
  }
  for (auto& [label, id] : ids) {
    id = static_cast<uint32_t>(labels_.size());
    labels_.push_back(label);
  }

  std::map<std::vector<uint32_t>, Stack> merged;
  for (const NamedSample& sample : profile.samples) {
    std::vector<uint32_t> labels;
    for (const uint32_t location : sample.frames) {
      for (const uint32_t* id : at_location[location]) labels.push_back(*id);
    }
    const bool is_too_deep = labels.size() > kMaxTreeDepth;
    labels.resize(std::min(labels.size(), kMaxTreeDepth));
    if (sample.end != StackEnd::kWhole || is_too_deep) labels.push_back(cut);
    labels.push_back(ids[{printable(sample.comm)}]);
    Stack& stack = merged[{labels.rbegin(), labels.rend()}];
    stack.count += sample.count;
    stack.weight += sample.weight;
  }
  while (!merged.empty()) {
    const auto entry = merged.extract(merged.begin());
    stacks_.push_back({std::move(entry.key()), entry.mapped().count, entry.mapped().weight});
  }
}

void CallTree::walk(const std::function<bool(const Node&)>& take) const {
  const std::function<void(size_t, size_t, size_t)> visit = [&](size_t first, size_t end,
                                                                size_t depth) {
    while (first < end) {
      if (stacks_[first].labels.size() == depth) {
        ++first;
        continue;
      }
      Node node{stacks_[first].labels[depth], depth};
      if (stacks_[first].labels.size() == depth + 1) {
        node.own_count = stacks_[first].count;
        node.own_weight = stacks_[first].weight;
      }
      size_t next = first;
      for (; next < end && stacks_[next].labels[depth] == node.label; ++next) {
        node.count += stacks_[next].count;
        node.weight += stacks_[next].weight;
      }
      if (take(node)) visit(first, next, depth + 1);
      first = next;
    }
  };
  visit(0, stacks_.size(), 0);
}

std::string profile_to_folded(const Profile& profile, const OwnCode& own) {
  const CallTree tree(profile, own);
  std::vector<std::string> names;
  for (const CallTree::Label& label : tree.labels()) {
    std::ranges::replace(names.emplace_back(label.name), ';', ':');
  }
  std::string text;
  std::vector<std::string_view> path;
  tree.walk([&](const CallTree::Node& node) {
    path.resize(node.depth);
    path.push_back(names[node.label]);
    if (node.own_count > 0) {
      text += fmt::format("{} {}\n", fmt::join(path, ";"),
                          profile.weight_is_time ? node.own_count : node.own_weight);
    }
    return true;
  });
  return text;
}

}  // namespace pmuscope
