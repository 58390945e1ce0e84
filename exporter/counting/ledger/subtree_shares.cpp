#include "counting/ledger/subtree_shares.h"

#include <vector>

#include "base/text.h"

namespace pmuscope {
namespace {

// Returns the first components of a path, which are enough to tell tenants apart. The last, empty
// name stands for the cgroup's own series, as opposed to its children's.
std::vector<std::string_view> top_levels(std::string_view path) {
  constexpr size_t kLevels = 6;
  std::vector<std::string_view> names = split(path, '/');
  names.resize(std::min(names.size(), kLevels));
  names.emplace_back();
  return names;
}

}  // namespace

void SubtreeShares::change(std::string_view path, bool adds) {
  Node* node = &root_;
  for (const std::string_view name : top_levels(path)) {
    const auto entry = node->children.try_emplace(std::string(name)).first;
    auto& [key, child] = *entry;
    node->by_size.erase({child.size, key});
    child.size = adds ? child.size + 1 : child.size - 1;
    if (child.size == 0) {
      node->children.erase(entry);
      return;
    }
    node->by_size.emplace(child.size, key);
    node = &child;
  }
}

std::optional<std::string> SubtreeShares::victim_for(std::string_view path) const {
  // Without a margin, small subtrees of similar size would evict each other's series for ever.
  constexpr size_t kMargin = 16;
  const Node* node = &root_;
  std::string prefix;
  // Walk down the new path until a sibling is far larger, then follow the largest children.
  for (const std::string_view name : top_levels(path)) {
    if (node->children.empty()) break;
    const auto own = node->children.find(name);
    const size_t own_size = own == node->children.end() ? 0 : own->second.size;
    if (node->by_size.rbegin()->first > 2 * own_size + kMargin) {
      while (!node->children.empty()) {
        const std::string_view largest = node->by_size.rbegin()->second;
        (prefix += '/') += largest;
        node = &node->children.find(largest)->second;
      }
      prefix.pop_back();
      return prefix.empty() ? "/" : prefix;
    }
    if (own_size == 0) break;
    (prefix += '/') += name;
    node = &own->second;
  }
  return std::nullopt;
}

}  // namespace pmuscope
