#pragma once

#include <cstdint>
#include <memory>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "profiling/stack/by_function.h"

namespace pmuscope {

using SharedFunction = std::shared_ptr<const FunctionKey>;

// Holds one copy of each function that any chunk refers to.
class FunctionPool {
 public:
  // Returns null if the function is new and `may_grow` is false.
  SharedFunction share(const FunctionKey& function, bool may_grow);
  void forget_unused();
  size_t bytes() const { return bytes_; }

 private:
  struct ByValue {
    using is_transparent = void;
    static const FunctionKey& value(const FunctionKey& function) { return function; }
    static const FunctionKey& value(const SharedFunction& function) { return *function; }
    bool operator()(const auto& a, const auto& b) const { return value(a) < value(b); }
  };

  std::set<SharedFunction, ByValue> functions_;
  size_t bytes_ = 0;
};

// The cgroup that stacks were sampled in, with its labels.
struct StackOwner {
  std::string cgroup;
  std::string workload;
  std::string pod_namespace;
  std::string pod;
  std::string container;
  std::string revision;

  auto operator<=>(const StackOwner&) const = default;
};

// The store's compact encoding of a few minutes of one cgroup's stacks. The stacks form a tree in
// which they share their callers, and each root holds a process name in the place of a function.
class Chunk {
 public:
  // The samples of one stack in one second.
  struct Entry {
    uint32_t node = 0;  // the node of the innermost frame
    uint32_t unix_second = 0;
    float weight = 0;
    uint16_t count = 0;
    uint8_t event = 0;
    StackEnd end = StackEnd::kWhole;
  };

  // Keeps one cgroup with endless different stacks from filling the store. Past this size, a new
  // stack keeps only its own function. Past twice this size, it keeps no frame.
  static constexpr size_t kDetailBytes = 256 << 10;

  explicit Chunk(StackOwner of) : owner(std::move(of)) {}

  // Takes a profile by function.
  void add(const Profile& batch, FunctionPool& pool);

  // Frees the indexes that only add() needs.
  void seal();

  const std::vector<Entry>& entries() const { return entries_; }
  // The functions from a node up to its root. The last one holds the process name.
  std::vector<const FunctionKey*> stack_at(uint32_t node) const;
  size_t bytes() const;  // excludes the pooled functions

  StackOwner owner;
  uint32_t first_second = UINT32_MAX;
  uint32_t last_second = 0;

 private:
  struct Node {
    uint32_t caller = 0;
    uint32_t function = 0;  // an index into functions_
  };
  static constexpr uint32_t kNone = UINT32_MAX;

  // Both return kNone if the function or the node is new and `may_grow` is false.
  uint32_t function_id(const FunctionKey& function, FunctionPool& pool, bool may_grow);
  uint32_t node_id(uint32_t caller, uint32_t function, bool may_grow);
  // The node of a stack that does not fit: its process, with its own function if there is room.
  uint32_t short_node(const Profile& batch, const StackSample& stack, const OwnCode& own,
                      FunctionPool& pool);

  std::vector<SharedFunction> functions_;
  std::vector<Node> nodes_;
  std::vector<Entry> entries_;
  size_t detail_bytes_ = 0;  // of the nodes, and of the functions that this chunk added to the pool
  std::unordered_map<const FunctionKey*, uint32_t> function_ids_;
  std::unordered_map<uint64_t, uint32_t> node_ids_;
};

}  // namespace pmuscope
