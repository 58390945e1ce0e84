#include "profiling/store/chunk.h"

#include <algorithm>

namespace pmuscope {
namespace {

constexpr size_t kIndexEntryBytes = 48;  // a hash table's node and bucket

size_t pooled_bytes(const FunctionKey& function) {
  constexpr size_t kOverheadBytes = 112;  // a tree's node, a reference count, and malloc's headers
  return sizeof(function) + kOverheadBytes + function.name.size() + function.source.size();
}

}  // namespace

SharedFunction FunctionPool::share(const FunctionKey& function, bool may_grow) {
  if (const auto known = functions_.find(function); known != functions_.end()) return *known;
  if (!may_grow) return nullptr;
  bytes_ += pooled_bytes(function);
  return *functions_.insert(std::make_shared<FunctionKey>(function)).first;
}

void FunctionPool::forget_unused() {
  std::erase_if(functions_, [this](const SharedFunction& function) {
    if (function.use_count() == 1) bytes_ -= pooled_bytes(*function);
    return function.use_count() == 1;
  });
}

uint32_t Chunk::function_id(const FunctionKey& function, FunctionPool& pool, bool may_grow) {
  const size_t pool_bytes = pool.bytes();
  SharedFunction shared = pool.share(function, may_grow);
  if (const auto known = function_ids_.find(shared.get()); known != function_ids_.end())
    return known->second;
  if (!may_grow) return kNone;
  detail_bytes_ += sizeof(shared) + pool.bytes() - pool_bytes;
  const auto id = static_cast<uint32_t>(functions_.size());
  function_ids_[shared.get()] = id;
  functions_.push_back(std::move(shared));
  return id;
}

uint32_t Chunk::node_id(uint32_t caller, uint32_t function, bool may_grow) {
  const uint64_t key = uint64_t{caller} << 32 | function;
  if (const auto known = node_ids_.find(key); known != node_ids_.end()) return known->second;
  if (!may_grow || function == kNone) return kNone;
  detail_bytes_ += sizeof(Node);
  nodes_.push_back({caller, function});
  return node_ids_[key] = static_cast<uint32_t>(nodes_.size() - 1);
}

uint32_t Chunk::short_node(const Profile& batch, const StackSample& stack, const OwnCode& own,
                           FunctionPool& pool) {
  const bool may_grow = detail_bytes_ < 2 * kDetailBytes;
  const auto below = [&](uint32_t caller, const FunctionKey& function, bool grows) {
    return node_id(caller, function_id(function, pool, grows), grows);
  };
  uint32_t process = below(kNone, {stack.comm}, may_grow);
  if (process == kNone) process = below(kNone, {"[unknown]"}, true);
  const std::optional<Frame> frame = own.innermost(stack);
  const uint32_t node =
      frame ? below(process, function_at(batch, frame->function), may_grow) : kNone;
  return node == kNone ? process : node;
}

void Chunk::add(const Profile& batch, FunctionPool& pool) {
  const OwnCode own(batch, {});
  const auto has_room = [this] { return detail_bytes_ < kDetailBytes; };
  std::vector<uint32_t> ids(batch.locations.size(), kNone);
  for (const StackSample& stack : batch.samples) {
    // Descend from the process's root, and add the missing nodes while there is room.
    uint32_t node = node_id(kNone, function_id({stack.comm}, pool, has_room()), has_room());
    for (auto frame = stack.frames.rbegin(); frame != stack.frames.rend() && node != kNone;
         ++frame) {
      if (ids[*frame] == kNone)
        ids[*frame] = function_id(function_at(batch, *frame), pool, has_room());
      node = node_id(node, ids[*frame], has_room());
    }
    StackEnd end = stack.end;
    if (node == kNone) {
      node = short_node(batch, stack, own, pool);
      end = StackEnd::kTooManyStacks;
    }
    const auto [event, second] = stack.slot;
    entries_.push_back({node, second, static_cast<float>(stack.weight),
                        static_cast<uint16_t>(std::min<uint64_t>(stack.count, UINT16_MAX)),
                        static_cast<uint8_t>(event), end});
    first_second = std::min(first_second, second);
    last_second = std::max(last_second, second);
  }
}

void Chunk::seal() {
  function_ids_ = decltype(function_ids_)();
  node_ids_ = decltype(node_ids_)();
  functions_.shrink_to_fit();
  nodes_.shrink_to_fit();
  entries_.shrink_to_fit();
}

std::vector<const FunctionKey*> Chunk::stack_at(uint32_t node) const {
  std::vector<const FunctionKey*> stack;
  for (; node != kNone; node = nodes_[node].caller)
    stack.push_back(functions_[nodes_[node].function].get());
  return stack;
}

size_t Chunk::bytes() const {
  return sizeof(*this) + 2 * (owner.cgroup.size() + owner.workload.size() + owner.pod.size()) +
         functions_.capacity() * sizeof(SharedFunction) + nodes_.capacity() * sizeof(Node) +
         entries_.capacity() * sizeof(Entry) +
         (function_ids_.size() + node_ids_.size()) * kIndexEntryBytes;
}

}  // namespace pmuscope
