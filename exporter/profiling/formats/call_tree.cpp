#include "profiling/formats/call_tree.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "profiling/stack/by_function.h"

namespace pmuscope {
namespace {

CallTree::Label box_label(const FunctionKey& function) {
  using Style = CallTree::Label::Style;
  const bool is_script = function.kind == FrameKind::kScript;
  Style style = is_script || function.kind == FrameKind::kJit ? Style::kJit : Style::kOwn;
  if (function.ownership < (is_script ? Ownership::kOwn : Ownership::kPackage))
    style = Style::kLibrary;
  if (function.kind == FrameKind::kUnreadRuntime) style = Style::kMarker;
  if (function.kind == FrameKind::kKernel) style = Style::kKernel;
  return {function.name, function.source, style};
}

}  // namespace

CallTree::CallTree(Profile profile) : paths_(std::move(profile.samples)) {
  // Collect the labels, and number them in sorted order, so that numbers compare as names do.
  std::map<Label, uint32_t> ids;
  const auto marker = [](StackEnd end) {
    return Label{end_marker(end), "", Label::Style::kMarker};
  };
  std::vector<const uint32_t*> id_at(profile.locations.size());
  for (uint32_t i = 0; i < id_at.size(); ++i) id_at[i] = &ids[box_label(function_at(profile, i))];
  for (const StackSample& path : paths_) {
    ids[{path.comm}];
    if (path.end != StackEnd::kWhole) ids[marker(path.end)];
  }
  for (auto& [label, id] : ids) {
    id = static_cast<uint32_t>(labels_.size());
    labels_.push_back(label);
  }

  // Turn each stack into its path from the root.
  for (StackSample& path : paths_) {
    for (uint32_t& frame : path.frames) frame = *id_at[frame];
    path.frames.reserve(path.frames.size() + 2);
    if (path.end != StackEnd::kWhole) path.frames.push_back(ids[marker(path.end)]);
    path.frames.push_back(ids[{path.comm}]);
    std::ranges::reverse(path.frames);
  }
  std::ranges::sort(paths_, {}, &StackSample::frames);
}

void CallTree::walk(const std::function<bool(const Node&)>& visit) const {
  // The paths from `first` up to `end` agree in their first `depth` labels.
  const std::function<void(size_t, size_t, size_t)> descend = [&](size_t first, size_t end,
                                                                  size_t depth) {
    while (first < end) {
      if (paths_[first].frames.size() == depth) {
        ++first;
        continue;
      }
      Node node{paths_[first].frames[depth], depth};
      size_t next = first;
      for (; next < end && paths_[next].frames[depth] == node.label; ++next) {
        const StackSample& stack = paths_[next];
        if (stack.is_base) {
          node.base_weight += stack.weight;
          continue;
        }
        node.count += stack.count;
        node.weight += stack.weight;
        if (stack.frames.size() > depth + 1) continue;
        node.self_count += stack.count;
        node.self_weight += stack.weight;
      }
      if (visit(node)) descend(first, next, depth + 1);
      first = next;
    }
  };
  descend(0, paths_.size(), 0);
}

std::string profile_to_folded(const Profile& profile, const OwnCode& own) {
  const CallTree tree(merge_by_function(profile, own));
  std::vector<std::string> names;
  for (const CallTree::Label& label : tree.labels()) {
    std::ranges::replace(names.emplace_back(label.name), ';', ':');
  }
  std::string text;
  std::vector<std::string_view> path;
  tree.walk([&](const CallTree::Node& node) {
    path.resize(node.depth);
    path.push_back(names[node.label]);
    if (node.self_count > 0) {
      text += fmt::format("{} {}\n", fmt::join(path, ";"),
                          profile.weight_is_time ? node.self_count : node.self_weight);
    }
    return true;
  });
  return text;
}

}  // namespace pmuscope
