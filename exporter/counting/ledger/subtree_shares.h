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

  // Who should give up a place to a new series at this path: a cgroup inside a tree that has over
  // twice as many as the newcomer's tree beside it. If that cgroup is deep, it or one under it.
  std::optional<std::string> giver_for(std::string_view path) const;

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
