#include "profiling/symbolizer/service/maps_poller.h"

namespace pmuscope {
namespace {

constexpr size_t kOwnDescriptors = 64;       // what the process needs besides tenants' files
constexpr size_t kMaxTableBytes = 24 << 20;  // the unwind tables' part of the process's memory
// Maps are read again after this long, because replacing a library by one of the same size does not
// change the number of code pages.
constexpr Duration kMaxPollAge = std::chrono::seconds(10);
// A process without samples is forgotten after this long.
constexpr Duration kProcessLife = std::chrono::minutes(1);
// Samples wait in the ring for less than this, so older mappings are not needed.
constexpr Duration kMaxSampleDelay = std::chrono::seconds(2);
// After a poll, a process is not polled again for this many times what the poll cost. The first few
// polls are exempt, because a new process may still be loading its libraries.
constexpr int kPollSpacing = 200;
constexpr uint64_t kUnspacedPolls = 8;

}  // namespace

MapsPoller::MapsPoller(const Clocks& clocks)
    : clocks_(clocks),
      processes_(kOwnDescriptors, /*holds_mounts=*/false),
      tables_(kMaxTableBytes) {}

void MapsPoller::update_for(ProfileSample& taken) {
  // A CPU reads the time before it reserves space in the ring, so samples can be slightly out of
  // order. The address spaces need times that only grow.
  latest_ns_ = std::max(latest_ns_ + 1, taken.sample.time_ns);
  taken.sample.time_ns = taken.process.time_ns = latest_ns_;
  const uint32_t pid = taken.sample.pid;
  if (pid == 0 || taken.sample.user_frames.empty()) return;

  // A new image counts as an exec. Otherwise, poll only if the code may have changed.
  Poll& poll = polls_[pid];
  const Time now = clocks_.now();
  if (poll.image_id != taken.image_id || !processes_.spaces().find(pid, latest_ns_)) {
    processes_.add_changes(
        {{.kind = MemoryChange::Kind::kExec, .time_ns = latest_ns_, .pid = pid}});
    poll.number = 0;
  } else if (now < poll.next_allowed ||
             (poll.code_pages == taken.code_pages && now < poll.made_at + kMaxPollAge)) {
    return;
  }
  // The parent matters only for the JIT code that a fork has kept.
  if (!taken.process.runs_parents_code) taken.process.parent = {};
  const double began = clocks_.cpu_seconds();
  processes_.add_process(taken.process);
  processes_.add_changes({});
  const int spacing = poll.number < kUnspacedPolls ? 0 : kPollSpacing;
  poll = {taken.image_id, taken.code_pages, poll.number + 1, now,
          now + spacing * from_seconds(clocks_.cpu_seconds() - began)};
}

void MapsPoller::forget_ended() {
  const Time now = clocks_.now();
  processes_.forget_before(monotonic_ns() - kMaxSampleDelay.count());
  tables_.forget_unused();
  std::erase_if(polls_,
                [&](const auto& entry) { return now > entry.second.made_at + kProcessLife; });
}

}  // namespace pmuscope
