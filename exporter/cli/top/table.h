#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "cli/top/frame.h"

namespace pmuscope {

struct TopView {
  size_t sort_column = 0;
  bool ascending = false;
  size_t processes = 5;  // shown under each cgroup
  bool hides_processes = false;

  // Acts on a letter of top_keys(), and ignores any other key.
  void press(int key);
  // Sorts by the next column, or with -1 by the one before.
  void step_sort_column(int step);
};

// The line that explains the keys.
std::string top_keys();

struct TopLine {
  std::string text;  // printable
  bool is_cgroup = false;
};

// The heading, the node, then the cgroups. A path that exceeds `width` is cut at its start.
std::vector<TopLine> top_lines(TopFrame frame, const TopView& view, std::optional<size_t> width);

}  // namespace pmuscope
