#include "profiling/symbolizer/service/batcher.h"

#include <malloc.h>

#include <cmath>
#include <fstream>

#include "base/file.h"
#include "base/text.h"
#include "counting/budget/shares.h"
#include "profiling/stack/by_function.h"

namespace pmuscope {
namespace {

// The time between a cgroup's batches doubles from a second up to kBatchTime, so that a new cgroup
// shows up soon. While CPU time is short, batches are rarer, because each has a fixed cost.
constexpr Duration kBatchTime = std::chrono::seconds(10);
constexpr Duration kSlowBatchTime = std::chrono::seconds(30);
// A cgroup without samples is forgotten after this long.
constexpr Duration kCgroupLife = std::chrono::minutes(2);
// All files are closed this often, because a shared file may pin an ended container's root.
constexpr Duration kReopenInterval = std::chrono::minutes(5);
// A bucket can save up this many seconds of its rate.
constexpr double kSavedSeconds = 30;
// A cgroup whose files exhaust the memory is charged this much CPU time, which pauses it.
constexpr double kOutOfMemorySeconds = 1;

// `share` is a share of one CPU, and is infinite when the budget is off.
void refill_cpu_time(TokenBucket& bucket, double seconds, double share, double min_burst) {
  bucket.set_limits(share, std::max(min_burst, kSavedSeconds * share));
  bucket.refill(seconds);
}

bool is_low(const TokenBucket& bucket, double burst) { return bucket.tokens() < burst / 8; }

// One in this many samples is kept. The number is 1 while the bucket is over five eighths full, and
// doubles with each further eighth that is spent, up to 64.
uint64_t inverse_probability(const TokenBucket& bucket, double burst) {
  const double spent_eighths = 8 * (1 - bucket.tokens() / burst);
  return uint64_t{1} << static_cast<int>(std::clamp(spent_eighths - 2, 0.0, 6.0));
}

// The names and addresses of the kernel's modules.
std::string loaded_modules() {
  const std::string text = read_kernel_file("/proc/modules").value_or("");
  std::string modules;
  for (const std::string_view line : split(text, '\n')) {
    modules.append(line.substr(0, line.find(' '))).append(line.substr(line.rfind(" 0x") + 1));
  }
  return modules;
}

}  // namespace

StackBatcher::StackBatcher(const Clocks& clocks, uint32_t seed, Send send)
    : clocks_(clocks), random_(seed), send_(std::move(send)) {
  refresh_kernel_symbols();
  cpu_seconds_ = symbolizer_cpu_seconds(clocks_);
}

void StackBatcher::refresh_kernel_symbols() {
  const std::string modules = loaded_modules();
  if (std::exchange(modules_, modules) != modules)
    symbolizer_.read_kernel_symbols(std::ifstream("/proc/kallsyms"));
}

void StackBatcher::add(ProfileSample& taken) {
  const Time now = clocks_.now();
  Cgroup& cgroup = cgroups_[taken.cgroup_id];
  if (cgroup.recorded.empty() && cgroup.over_budget.empty()) cgroup.batch_began = now;
  cgroup.last_sample = now;
  if (std::isinf(allowance_)) refill_cpu_time(cgroup.cpu_time, 0, allowance_, kCgroupBurstSeconds);
  const double unix_seconds = clocks_.unix_seconds_at(Time(Duration(taken.sample.time_ns)));
  const SampleSlot slot{taken.event, static_cast<uint32_t>(unix_seconds)};

  // Decide whether the sample is unwound, dropped, or only counted.
  const bool unwinds = !cgroup.cpu_time.is_overdrawn() && !node_cpu_time_.is_overdrawn();
  if (unwinds) {
    const uint64_t one_in = inverse_probability(cgroup.cpu_time, kCgroupBurstSeconds);
    if (random_() % one_in != 0) return;
    taken.sample.weight *= one_in;
  }
  SampleSum& sum = (unwinds ? cgroup.recorded : cgroup.over_budget)[slot];
  ++sum.count;
  sum.weight += taken.sample.weight;
  if (!unwinds) return;

  // Unwind it, at the cgroup's expense.
  const double began = clocks_.cpu_seconds();
  try {
    maps_->update_for(taken);
    if (!cgroup.recorder) cgroup.recorder.emplace(maps_->processes(), maps_->tables(), false);
    cgroup.recorder->add_to_slot(taken.sample, slot);
  } catch (const std::bad_alloc&) {
    cgroup.cpu_time.spend(kOutOfMemorySeconds);
  }
  cgroup.cpu_time.spend(clocks_.cpu_seconds() - began);
}

void StackBatcher::send_batch(uint64_t id, Cgroup& cgroup) {
  if (cgroup.recorded.empty() && cgroup.over_budget.empty()) return;
  const double began = symbolizer_cpu_seconds(clocks_);
  StackBatch batch{id};
  try {
    if (cgroup.recorder) {
      const Profile profile =
          symbolizer_.symbolize(cgroup.recorder->take(), maps_->processes()).profile;
      batch.profile = merge_by_function(profile, OwnCode(profile, {}));
      cgroup.recorded.clear();
    }
  } catch (const std::bad_alloc&) {
    cgroup.cpu_time.spend(kOutOfMemorySeconds);
  }
  cgroup.recorder.reset();

  // Samples without a stack keep their weight, so that the cgroup's total stays right.
  for (auto* sums : {&cgroup.recorded, &cgroup.over_budget}) {
    for (const auto& [slot, sum] : std::exchange(*sums, {})) {
      batch.profile.samples.push_back({.comm = "[unknown]",
                                       .count = sum.count,
                                       .weight = sum.weight,
                                       .end = StackEnd::kOverBudget,
                                       .slot = slot});
    }
  }
  cgroup.batch_time = std::min(2 * cgroup.batch_time, kBatchTime);
  cgroup.cpu_time.spend(symbolizer_cpu_seconds(clocks_) - began);
  send_(std::move(batch));
}

void StackBatcher::send_all() {
  for (auto& [id, cgroup] : cgroups_) send_batch(id, cgroup);
}

void StackBatcher::step(double allowance, bool flush) {
  // Refill the buckets, and send the batches that are due.
  const Time now = clocks_.now();
  const double elapsed = to_seconds(now - std::exchange(stepped_at_, now));
  allowance_ = allowance;
  refill_cpu_time(node_cpu_time_, elapsed, share::kSymbolizerLimit * allowance, kNodeBurstSeconds);
  for (auto& [id, cgroup] : cgroups_) {
    refill_cpu_time(cgroup.cpu_time, elapsed, share::kSymbolizerPerCgroup * allowance,
                    kCgroupBurstSeconds);
    const bool is_short =
        is_low(cgroup.cpu_time, kCgroupBurstSeconds) || is_low(node_cpu_time_, kNodeBurstSeconds);
    const Duration due = is_short ? kSlowBatchTime : flush ? Duration() : cgroup.batch_time;
    if (now >= cgroup.batch_began + due) send_batch(id, cgroup);
  }

  // Free what has ended. An overdrawn cgroup stays, or it would come back with a full bucket.
  std::erase_if(cgroups_, [&](const auto& entry) {
    return now > entry.second.last_sample + kCgroupLife && !entry.second.cpu_time.is_overdrawn();
  });
  if (now > reopened_at_ + kReopenInterval) {
    send_all();
    reopened_at_ = now;
    maps_.reset();
    ::malloc_trim(0);
    maps_ = std::make_unique<MapsPoller>(clocks_);
    refresh_kernel_symbols();
  }
  maps_->forget_ended();

  // The node's bucket pays for everything that this process has done since the last step.
  const double before = std::exchange(cpu_seconds_, symbolizer_cpu_seconds(clocks_));
  node_cpu_time_.spend(cpu_seconds_ - before);
}

}  // namespace pmuscope
