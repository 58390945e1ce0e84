#pragma once

#include <cstdint>
#include <memory>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "profiling/stack/labelled_stacks.h"

namespace pmuscope {

using SharedStackLabel = std::shared_ptr<const StackLabel>;

// One copy of each label that any chunk has.
class LabelPool {
 public:
  // Null if it is new and `may_grow` is false.
  SharedStackLabel share(const StackLabel& label, bool may_grow);
  void forget_unused();
  size_t bytes() const { return bytes_; }

 private:
  struct ByValue {
    using is_transparent = void;
    static const StackLabel& value(const StackLabel& label) { return label; }
    static const StackLabel& value(const SharedStackLabel& label) { return *label; }
    bool operator()(const auto& a, const auto& b) const { return value(a) < value(b); }
  };

  std::set<SharedStackLabel, ByValue> labels_;
  size_t bytes_ = 0;
};

// Whose stacks they are.
struct StackOwner {
  std::string cgroup;
  std::string workload;
  std::string pod_namespace;
  std::string pod;
  std::string container;
  std::string revision;

  auto operator<=>(const StackOwner&) const = default;
};

// One cgroup's stacks of a few minutes, as a tree. It is dropped whole.
class Chunk {
 public:
  struct Entry {
    uint32_t node = 0;  // its innermost
    uint32_t unix_second = 0;
    float weight = 0;
    uint16_t count = 0;
    uint8_t event = 0;
  };

  // Past this, a new stack keeps only its own function, and past twice this not even that.
  static constexpr size_t kDetailBytes = 256 << 10;

  explicit Chunk(StackOwner of) : owner(std::move(of)) {}

  void add(const LabelledStacks& batch, LabelPool& pool);

  // Frees what only adding needs.
  void seal();

  const std::vector<Entry>& entries() const { return entries_; }
  std::vector<const StackLabel*> stack_at(uint32_t node) const;  // outermost first
  size_t bytes() const;                                          // without its labels

  StackOwner owner;
  uint32_t first_second = UINT32_MAX;
  uint32_t last_second = 0;

 private:
  struct Node {
    uint32_t caller = 0;
    uint32_t label = 0;
  };
  static constexpr uint32_t kNone = UINT32_MAX;

  // These give kNone if it is new and `may_grow` is false.
  uint32_t label_id(const StackLabel& label, LabelPool& pool, bool may_grow);
  uint32_t node_id(uint32_t caller, uint32_t label, bool may_grow);
  uint32_t short_node(const LabelledStacks& batch, const LabelledStack& stack, LabelPool& pool);

  std::vector<SharedStackLabel> labels_;
  std::vector<Node> nodes_;
  std::vector<Entry> entries_;
  size_t detail_bytes_ = 0;  // of its nodes, and of the labels that it has brought
  std::unordered_map<const StackLabel*, uint32_t> label_ids_;
  std::unordered_map<uint64_t, uint32_t> node_ids_;
};

}  // namespace pmuscope
