#include "profiling/runtimes/hotspot/turnover.h"

#include <algorithm>
#include <array>

#include "profiling/runtimes/walk.h"

namespace pmuscope {
namespace {

// Before Java 20, a sweeper frees code too. It needs three passes after the code has gone out of
// use.
constexpr int kFirstWithoutSweeper = 20;
constexpr uint64_t kQuickestSweepingNs = 50'000'000;

// The performance counters are the walk's one frame. When they move, the sampler takes that for a
// new function, and has the sample read at once.
pmu_walk turnover_walk(const JvmLayout::Counters& in) {
  std::vector start = {Load(PMU_TEMPORARY, PMU_FRAME, 0),
                       Load(PMU_DETAIL, PMU_TEMPORARY, static_cast<int64_t>(in.collections), 4)};
  const pmu_walk walk{
      .address = in.java_heap, .origin = PMU_AT_ADDRESS, .is_urgent = !in.are_kept()};
  if (!in.are_kept()) return with_loads(walk, start, {});
  start.emplace_back(PMU_NEXT, PMU_FRAME, static_cast<int64_t>(in.region - in.java_heap));
  return with_loads(
      walk, start,
      {Load(PMU_FUNCTION, PMU_FRAME, static_cast<int64_t>(in.compilations)),
       Load(PMU_POSITION, PMU_FRAME, static_cast<int64_t>(in.unloaded_classes)).checked()});
}

std::optional<JvmCounts> counts_at(const Sample& sample) {
  const WalkedFrames& walked = sample.walked;
  if (!walked.has_walk) return std::nullopt;
  if (walked.frames.empty()) return JvmCounts{walked.detail};
  return JvmCounts{walked.detail, walked.frames[0].values[PMU_FUNCTION],
                   walked.frames[0].values[PMU_POSITION]};
}

bool cannot_be_replaced(const WatchedInJvm& watched, const std::optional<JvmCounts>& one,
                        const std::optional<JvmCounts>& other) {
  const auto count = watched.is_compiled ? &JvmCounts::compilations : &JvmCounts::unloaded_classes;
  return one && other && (*one).*count && (*one).*count == (*other).*count;
}

}  // namespace

JvmTurnover::JvmTurnover(const JvmLayout& layout)
    : layout_(layout), walk_(turnover_walk(layout.counters)) {}

// Code that is running is freed only by a collection that begins later, or by the sweeper.
bool JvmTurnover::needs_check(const WatchedInJvm& watched, const Sample& sample) const {
  if (!watched.needs_check(sample.time_ns)) return false;
  const std::optional<JvmCounts> now = counts_at(sample);
  const bool may_be_swept = watched.is_compiled && layout_.major < kFirstWithoutSweeper;
  const bool is_same_collection =
      now && watched.at_last_use && now->collections == watched.at_last_use->collections;
  return !cannot_be_replaced(watched, watched.at_last_use, now) &&
         (may_be_swept || !is_same_collection);
}

void JvmTurnover::check(const std::vector<std::shared_ptr<WatchedInJvm>>& all,
                        const RuntimeSample& sample) const {
  std::vector<Watched*> doubted;
  for (const auto& each : all) {
    if (each && needs_check(*each, sample.sample)) doubted.push_back(each.get());
  }
  Watched::check(std::move(doubted), sample.sample.time_ns, sample.memory);
}

// What was first read after the sample has no witness from before it.
bool JvmTurnover::was_read_in_time(const WatchedInJvm& watched, const Sample& sample) const {
  if (watched.first_seen_ns() < sample.time_ns) return true;
  const std::optional<JvmCounts> then = counts_at(sample);
  if (cannot_be_replaced(watched, then, watched.after_reading)) return true;
  const bool may_be_swept = watched.is_compiled && layout_.major < kFirstWithoutSweeper &&
                            watched.first_seen_ns() > sample.time_ns + kQuickestSweepingNs;
  return then && watched.after_reading && then->collections == watched.after_reading->collections &&
         !may_be_swept;
}

bool JvmTurnover::was_there(const std::shared_ptr<WatchedInJvm>& watched, const Sample& sample) {
  // The interpreter and the stubs have no witnesses, since they stay.
  if (watched->first_seen_ns() == 0) return true;
  if (!watched->after_reading) {
    if (std::ranges::count(unconfirmed_, watched) == 0) unconfirmed_.push_back(watched);
    return true;
  }
  if (!was_read_in_time(*watched, sample)) return false;
  watched->at_last_use = counts_at(sample);
  return true;
}

bool JvmTurnover::confirm(const RuntimeSample& sample) {
  if (unconfirmed_.empty()) return true;
  const JvmLayout::Counters& in = layout_.counters;
  const std::array ranges = {MemoryRange{in.java_heap_at + in.collections, sizeof(uint32_t)},
                             MemoryRange{in.region_at + in.compilations, sizeof(uint64_t)},
                             MemoryRange{in.region_at + in.unloaded_classes, sizeof(uint64_t)}};
  const MemoryContent content = sample.memory.gather(ranges);
  const auto count = [&](size_t i) -> std::optional<uint64_t> {
    std::optional<std::string> bytes = content.parts[i];
    if (!bytes || (i > 0 && !in.are_kept())) return std::nullopt;
    return ByteReader(bytes->append(sizeof(uint32_t), '\0')).read<uint64_t>();
  };
  bool are_all_in_time = true;
  for (const auto& each : std::exchange(unconfirmed_, {})) {
    each->after_reading = JvmCounts{count(0).value_or(UINT64_MAX), count(1), count(2)};
    are_all_in_time = was_there(each, sample.sample) && are_all_in_time;
  }
  return are_all_in_time;
}

}  // namespace pmuscope
