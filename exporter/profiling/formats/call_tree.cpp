#include "profiling/formats/call_tree.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "profiling/formats/labelling.h"

namespace pmuscope {
CallTree::CallTree(LabelledStacks labelled) {
  // Labels are numbered anew, so that numbers sort as names do.
  std::map<StackLabel, uint32_t> ids;
  for (const StackLabel& label : labelled.labels) ids[label];
  for (auto& [label, id] : ids) {
    id = static_cast<uint32_t>(labels_.size());
    labels_.push_back(label);
  }
  std::vector<uint32_t> renumbered;
  renumbered.reserve(labelled.labels.size());
  for (const StackLabel& label : labelled.labels) renumbered.push_back(ids[label]);
  stacks_ = std::move(labelled.stacks);
  for (LabelledStack& stack : stacks_) {
    for (uint32_t& label : stack.labels) label = renumbered[label];
  }
  std::ranges::sort(stacks_, {}, &LabelledStack::labels);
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
      size_t next = first;
      for (; next < end && stacks_[next].labels[depth] == node.label; ++next) {
        const LabelledStack& stack = stacks_[next];
        if (stack.tag == kBaseTag) {
          node.base_weight += stack.weight;
          continue;
        }
        node.count += stack.count;
        node.weight += stack.weight;
        if (stack.labels.size() > depth + 1) continue;
        node.own_count += stack.count;
        node.own_weight += stack.weight;
      }
      if (take(node)) visit(first, next, depth + 1);
      first = next;
    }
  };
  visit(0, stacks_.size(), 0);
}

std::string profile_to_folded(const Profile& profile, const OwnCode& own) {
  const CallTree tree(label_stacks(profile, own));
  std::vector<std::string> names;
  for (const StackLabel& label : tree.labels()) {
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
