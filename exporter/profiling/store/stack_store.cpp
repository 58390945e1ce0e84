#include "profiling/store/stack_store.h"

#include <algorithm>
#include <random>
#include <utility>

namespace pmuscope {
namespace {

// A chunk is dropped whole, so stacks outlive the retention by at most one chunk's time.
constexpr int kChunksPerRetention = 12;
constexpr Duration kMostChunkTime = std::chrono::minutes(5);

bool is_selected(const StackOwner& owner, const StackSelection& selection) {
  const auto allows = [](const std::optional<std::string>& wanted, const std::string& value) {
    return !wanted || *wanted == value;
  };
  const std::string top = selection.cgroup.value_or("/");
  return (top == "/" || owner.cgroup == top || owner.cgroup.starts_with(top + "/")) &&
         allows(selection.workload, owner.workload) &&
         allows(selection.pod_namespace, owner.pod_namespace) &&
         allows(selection.revision, owner.revision);
}

std::map<std::string, std::string> labels_of(const StackOwner& owner) {
  std::map<std::string, std::string> labels = {
      {"cgroup", owner.cgroup}, {"workload", owner.workload},   {"namespace", owner.pod_namespace},
      {"pod", owner.pod},       {"container", owner.container}, {"revision", owner.revision}};
  std::erase_if(labels, [](const auto& label) { return label.second.empty(); });
  return labels;
}

// The selected samples of one stack in one chunk.
struct NodeSum {
  const Chunk* chunk = nullptr;
  uint32_t node = 0;
  StackEnd end = StackEnd::kWhole;
  float count = 0;
  double weight = 0;
};

// Systematic sampling: the total weight is divided into `most` steps. A stack that weighs a step or
// more is kept. The lighter stacks are shuffled, and one of them stands for each step of their sum.
void downsample(std::vector<NodeSum>& sums, size_t most) {
  if (sums.size() <= most) return;
  double total = 0;
  for (const NodeSum& sum : sums) total += sum.weight;
  const double step = total / static_cast<double>(most);
  std::ranges::shuffle(sums, std::minstd_rand(1));
  double weight = step / 2;
  float count = 0;
  for (NodeSum& sum : sums) {
    if (sum.weight >= step) continue;
    weight += std::exchange(sum.weight, 0);
    count += sum.count;
    if (weight < step) continue;
    weight -= sum.weight = step;
    sum.count = std::exchange(count, 0);
  }
  std::erase_if(sums, [](const NodeSum& sum) { return sum.weight == 0; });
}

}  // namespace

StackStore::StackStore(Duration retention, size_t most_bytes, double unix_seconds)
    : retention_(retention),
      chunk_time_(std::min<Duration>(retention / kChunksPerRetention, kMostChunkTime)),
      most_bytes_(most_bytes),
      complete_since_(unix_seconds) {}

void StackStore::seal(Kept& kept) {
  if (!std::exchange(kept.is_open, false)) return;
  open_.erase(kept.chunk->owner.cgroup);
  chunk_bytes_ -= kept.chunk->bytes();
  kept.chunk->seal();
  chunk_bytes_ += kept.chunk->bytes();
}

void StackStore::add(const StackOwner& owner, const Profile& batch, Time now) {
  if (const auto open = open_.find(owner.cgroup); open != open_.end()) {
    // A pod's names may come after its first samples.
    StackOwner& known = open->second->chunk->owner;
    if (known.pod.empty() && !owner.pod.empty()) {
      chunk_bytes_ -= open->second->chunk->bytes();
      known = owner;
      chunk_bytes_ += open->second->chunk->bytes();
    }
    if (known != owner) seal(*open->second);
  }
  Kept*& kept = open_[owner.cgroup];
  if (!kept) {
    kept = &chunks_.emplace_back(Kept{std::make_unique<Chunk>(owner), now});
    chunk_bytes_ += kept->chunk->bytes();
  }
  chunk_bytes_ -= kept->chunk->bytes();
  kept->chunk->add(batch, pool_);
  chunk_bytes_ += kept->chunk->bytes();
}

void StackStore::drop_oldest() {
  seal(chunks_.front());
  const Chunk& chunk = *chunks_.front().chunk;
  complete_since_ = std::max(complete_since_, chunk.last_second + 1.0);
  chunk_bytes_ -= chunk.bytes();
  chunks_.pop_front();
}

void StackStore::expire(Time now) {
  // An open chunk is several times as large as a sealed one, so open chunks get at most a third of
  // the memory.
  size_t open_bytes = 0;
  for (auto kept = chunks_.rbegin(); kept != chunks_.rend(); ++kept) {
    if (kept->is_open) open_bytes += kept->chunk->bytes();
    if (now >= kept->began + chunk_time_ || open_bytes > most_bytes_ / 3) seal(*kept);
  }
  const size_t chunks = chunks_.size();
  while (!chunks_.empty() && now > chunks_.front().began + chunk_time_ + retention_) drop_oldest();
  if (chunks_.size() < chunks) pool_.forget_unused();
  // Sweeping the pool is slow, so a 64th of the chunks is dropped between two sweeps.
  while (bytes() > most_bytes_ && !chunks_.empty()) {
    for (size_t left = chunks_.size() / 64 + 1; left > 0; --left) drop_oldest();
    pool_.forget_unused();
  }
}

SelectedStacks StackStore::select(const StackSelection& selection) const {
  // Sum each stack's entries within the window, and note when each owner had samples.
  std::vector<NodeSum> sums;
  std::map<StackOwner, std::pair<uint32_t, uint32_t>> spans;
  for (const Kept& kept : chunks_) {
    const Chunk& chunk = *kept.chunk;
    if (chunk.last_second < selection.from || chunk.first_second >= selection.to ||
        !is_selected(chunk.owner, selection)) {
      continue;
    }
    auto& [first, last] = spans.try_emplace(chunk.owner, UINT32_MAX, 0).first->second;
    std::unordered_map<uint64_t, size_t> places;  // indexes into `sums`
    for (const Chunk::Entry& entry : chunk.entries()) {
      if (entry.unix_second < selection.from || entry.unix_second >= selection.to) continue;
      first = std::min(first, entry.unix_second);
      last = std::max(last, entry.unix_second);
      if (entry.event != selection.event) continue;
      const auto [place, is_new] = places.try_emplace(
          uint64_t{entry.node} << 8 | static_cast<uint8_t>(entry.end), sums.size());
      if (is_new) sums.push_back({&chunk, entry.node, entry.end});
      sums[place->second].count += static_cast<float>(entry.count);
      sums[place->second].weight += entry.weight;
    }
    // Downsampling on the way bounds the memory, and leaves enough stacks for the last round.
    if (sums.size() > 8 * kMostSelected) downsample(sums, 4 * kMostSelected);
  }
  downsample(sums, kMostSelected);

  // Decode the sums into a profile.
  SelectedStacks selected;
  Profile& profile = selected.profile;
  std::map<StackOwner, uint32_t> label_sets;
  for (const auto& [owner, span] : spans) {
    label_sets.emplace(owner, label_sets.size());
    profile.label_sets.push_back(labels_of(owner));
    if (span.first <= span.second) selected.owner_seconds += span.second - span.first + 1;
  }
  FunctionAdder functions(profile);
  std::unordered_map<const FunctionKey*, uint32_t> ids;
  profile.samples.reserve(sums.size());
  for (const NodeSum& sum : sums) {
    std::vector<const FunctionKey*> path = sum.chunk->stack_at(sum.node);
    StackSample& stack =
        profile.samples.emplace_back(StackSample{.comm = path.back()->name,
                                                 .count = static_cast<uint64_t>(sum.count),
                                                 .weight = static_cast<uint64_t>(sum.weight),
                                                 .end = sum.end,
                                                 .label_set = label_sets.at(sum.chunk->owner)});
    stack.frames.reserve(path.size() + 1);  // leaves a call tree room for the root and a marker
    path.pop_back();
    for (const FunctionKey* function : path) {
      const auto [id, is_new] = ids.try_emplace(function);
      if (is_new) id->second = functions.add(*function);
      stack.frames.push_back(id->second);
    }
  }
  return selected;
}

}  // namespace pmuscope
