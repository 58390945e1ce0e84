#include "profiling/store/chunk.h"

#include <algorithm>

#include "profiling/formats/labelling.h"

namespace pmuscope {
namespace {

constexpr size_t kIndexEntryBytes = 48;

size_t pooled_bytes(const StackLabel& label) {
  constexpr size_t kOverheadBytes = 112;
  return sizeof(label) + kOverheadBytes + label.name.size() + label.source.size();
}

}  // namespace

SharedStackLabel LabelPool::share(const StackLabel& label, bool may_grow) {
  if (const auto known = labels_.find(label); known != labels_.end()) return *known;
  if (!may_grow) return nullptr;
  bytes_ += pooled_bytes(label);
  return *labels_.insert(std::make_shared<StackLabel>(label)).first;
}

void LabelPool::forget_unused() {
  std::erase_if(labels_, [this](const SharedStackLabel& label) {
    if (label.use_count() == 1) bytes_ -= pooled_bytes(*label);
    return label.use_count() == 1;
  });
}

uint32_t Chunk::label_id(const StackLabel& label, LabelPool& pool, bool may_grow) {
  const size_t pool_bytes = pool.bytes();
  SharedStackLabel shared = pool.share(label, may_grow);
  if (const auto known = label_ids_.find(shared.get()); known != label_ids_.end())
    return known->second;
  if (!may_grow) return kNone;
  detail_bytes_ += sizeof(shared) + pool.bytes() - pool_bytes;
  const auto id = static_cast<uint32_t>(labels_.size());
  label_ids_[shared.get()] = id;
  labels_.push_back(std::move(shared));
  return id;
}

uint32_t Chunk::node_id(uint32_t caller, uint32_t label, bool may_grow) {
  const uint64_t key = uint64_t{caller} << 32 | label;
  if (const auto known = node_ids_.find(key); known != node_ids_.end()) return known->second;
  if (!may_grow || label == kNone) return kNone;
  detail_bytes_ += sizeof(Node);
  nodes_.push_back({caller, label});
  return node_ids_[key] = static_cast<uint32_t>(nodes_.size() - 1);
}

uint32_t Chunk::short_node(const LabelledStacks& batch, const LabelledStack& stack,
                           LabelPool& pool) {
  const bool may_grow = detail_bytes_ < 2 * kDetailBytes;
  const auto below = [&](uint32_t caller, const StackLabel& label, bool grows) {
    return node_id(caller, label_id(label, pool, grows), grows);
  };
  uint32_t process = below(kNone, batch.labels[stack.labels[0]], may_grow);
  if (process == kNone) process = below(kNone, {"[unknown]"}, true);
  const uint32_t mark =
      below(process, {"[too many stacks]", "", StackLabel::Kind::kCutShort}, true);
  const std::optional<uint32_t> own = innermost_own(batch, stack);
  const uint32_t function = own ? below(mark, batch.labels[*own], may_grow) : kNone;
  return function == kNone ? mark : function;
}

void Chunk::add(const LabelledStacks& batch, LabelPool& pool) {
  std::vector<uint32_t> ids(batch.labels.size(), kNone);
  for (const LabelledStack& stack : batch.stacks) {
    uint32_t node = kNone;
    for (const uint32_t label : stack.labels) {
      const bool may_grow = detail_bytes_ < kDetailBytes;
      if (ids[label] == kNone) ids[label] = label_id(batch.labels[label], pool, may_grow);
      node = node_id(node, ids[label], may_grow);
      if (node == kNone) break;
    }
    if (node == kNone) node = short_node(batch, stack, pool);
    const auto [event, second] = SampleTag::of(stack.tag);
    entries_.push_back({node, second, static_cast<float>(stack.weight),
                        static_cast<uint16_t>(std::min<uint64_t>(stack.count, UINT16_MAX)),
                        static_cast<uint8_t>(event)});
    first_second = std::min(first_second, second);
    last_second = std::max(last_second, second);
  }
}

void Chunk::seal() {
  label_ids_ = decltype(label_ids_)();
  node_ids_ = decltype(node_ids_)();
  labels_.shrink_to_fit();
  nodes_.shrink_to_fit();
  entries_.shrink_to_fit();
}

std::vector<const StackLabel*> Chunk::stack_at(uint32_t node) const {
  std::vector<const StackLabel*> stack;
  for (; node != kNone; node = nodes_[node].caller)
    stack.push_back(labels_[nodes_[node].label].get());
  std::ranges::reverse(stack);
  return stack;
}

size_t Chunk::bytes() const {
  return sizeof(*this) + 2 * (owner.cgroup.size() + owner.workload.size() + owner.pod.size()) +
         labels_.capacity() * sizeof(SharedStackLabel) + nodes_.capacity() * sizeof(Node) +
         entries_.capacity() * sizeof(Entry) +
         (label_ids_.size() + node_ids_.size()) * kIndexEntryBytes;
}

}  // namespace pmuscope
