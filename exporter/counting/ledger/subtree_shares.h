#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>

namespace pmuscope {

// Counts series in each subtree of cgroups, to tell which tenant has more than its share.
class SubtreeShares {
 public:
  void add(std::string_view path) { change(path, true); }
  void remove(std::string_view path) { change(path, false); }

  // Chooses the cgroup that should lose a series to a new series at this path. The victim is in a
  // sibling subtree that has over twice as many series as the new series' own subtree. Only the top
  // levels are tracked, so the caller may also pick a cgroup below the returned path.
  std::optional<std::string> victim_for(std::string_view path) const;

 private:
  struct Node {
    size_t size = 0;
    std::map<std::string, Node, std::less<>> children;
    std::set<std::pair<size_t, std::string_view>> by_size;  // the children
  };

  void change(std::string_view path, bool adds);

  Node root_;
};

}  // namespace pmuscope
