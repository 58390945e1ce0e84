#include "profiling/symbolizer/service/maps_poller.h"

#include <sys/epoll.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <map>

namespace pmuscope {
namespace {

// Maps are read again after this long, because replacing a library by one of the same size does not
// change the number of code pages.
constexpr Duration kMaxPollAge = std::chrono::seconds(30);
// A process without samples is forgotten after this long.
constexpr Duration kProcessLife = std::chrono::minutes(1);
// Samples wait in the ring for less than this, so older mappings are not needed.
constexpr Duration kMaxSampleDelay = std::chrono::seconds(2);
// After a poll, a process is not polled again for this long for each of its mappings, which holds
// the polls of one process to about 1% of a CPU. The first few polls are exempt, because a new
// process may still be loading its libraries.
constexpr Duration kPollSpacingPerMapping = std::chrono::milliseconds(1);
constexpr uint64_t kUnspacedPolls = 8;

}  // namespace

MapsPoller::MapsPoller(const Clocks& clocks, BrokerClient& broker, const Limits& limits)
    : clocks_(clocks),
      limits_(limits),
      processes_(broker, ProcessTable::Feed::kPolls),
      endings_(::epoll_create1(EPOLL_CLOEXEC)) {}

void MapsPoller::update_for(ProfileSample& taken) {
  // A CPU reads the time before it reserves space in the ring, and a sample may have waited. The
  // address spaces need times that only grow.
  latest_ns_ = std::max(latest_ns_ + 1, taken.sample.time_ns);
  taken.sample.time_ns = taken.process.time_ns = latest_ns_;
  const uint32_t pid = taken.sample.pid;
  if (pid == 0 || taken.sample.user_frames.empty()) return;

  // A new image counts as an exec. Otherwise, poll only if the code may have changed. The kernel
  // moves the start of the stack as the last step of an exec, and /proc is useless before that.
  const Time now = clocks_.now();
  const auto last = polls_.find(pid);
  const bool is_known = last != polls_.end() && last->second.image_id == taken.image_id &&
                        processes_.spaces().find(pid, latest_ns_) != nullptr;
  if (is_known) {
    Poll& poll = last->second;
    poll.sampled_at = now;
    const bool is_current = poll.code_pages == taken.code_pages &&
                            poll.stack_start == taken.process.stack_start &&
                            now < poll.made_at + kMaxPollAge;
    if (is_current || now < poll.next_allowed) return;
  }

  // The parent matters only for the JIT code that a fork has kept.
  if (!taken.process.runs_parents_code) taken.process.parent = {};
  processes_.add_process(taken.process, is_known);
  std::vector<MemoryChange> changes;
  if (!is_known)
    changes.push_back({.kind = MemoryChange::Kind::kExec, .time_ns = latest_ns_, .pid = pid});
  processes_.add_changes(std::move(changes));
  if (const uint32_t parent = taken.process.parent.pid; parent != 0 && !polls_.contains(parent))
    watch(parent, taken.cgroup_id);
  watch(pid, taken.cgroup_id);

  Poll& poll = polls_[pid];
  poll.image_id = taken.image_id;
  poll.code_pages = taken.code_pages;
  poll.stack_start = taken.process.stack_start;
  poll.number = is_known ? poll.number + 1 : 1;
  const size_t spaced = poll.number <= kUnspacedPolls ? 0 : std::max<size_t>(poll.mappings, 10);
  poll.next_allowed = now + static_cast<int64_t>(spaced) * kPollSpacingPerMapping;
  // Without maps there is nothing to keep, so the next sample tries again.
  if (poll.mappings == 0) poll.code_pages = 0;
  if (processes_.spaces().layers() > limits_.mappings) {
    processes_.forget_before(latest_ns_);
    keep_within(
        limits_.mappings * 7 / 8, [](const Poll& each) { return each.mappings; }, pid);
  }
}

// Notes what has just been read of a process, and arranges to hear of its end.
void MapsPoller::watch(uint32_t pid, uint64_t cgroup_id) {
  const AddressSpace* space = processes_.spaces().find(pid, latest_ns_);
  Poll& poll = polls_[pid];
  poll.cgroup_id = cgroup_id;
  poll.made_at = poll.sampled_at = clocks_.now();
  if (!space || !space->process) return;
  poll.mappings = space->layers();
  poll.process = space->process;
  std::erase_if(poll.handles, [&](const auto& each) {
    return each.expired() || each.lock() == poll.process->handle;
  });
  poll.handles.push_back(poll.process->handle);
  if (poll.process->pidfd) {
    poll.pidfd = std::move(poll.process->pidfd);
    epoll_event event{.events = EPOLLIN | EPOLLONESHOT, .data = {.u32 = pid}};
    ::epoll_ctl(endings_.get(), EPOLL_CTL_ADD, poll.pidfd.get(), &event);
  } else if (::kill(static_cast<pid_t>(pid), 0) != 0 && errno == ESRCH) {
    gone_.push_back(pid);
  }
}

std::vector<MapsPoller::Ended> MapsPoller::take_ended() {
  std::array<epoll_event, 64> events{};
  const int count = ::epoll_wait(endings_.get(), events.data(), events.size(), 0);
  for (int i = 0; i < count; ++i) gone_.push_back(uint32_t{events[i].data.u32});
  std::vector<Ended> ended;
  for (const uint32_t pid : std::exchange(gone_, {})) {
    const auto found = polls_.find(pid);
    if (found != polls_.end()) ended.push_back({pid, found->second.cgroup_id});
  }
  return ended;
}

bool MapsPoller::has_jit_code(uint32_t pid) const {
  const auto found = polls_.find(pid);
  return found != polls_.end() && found->second.process &&
         found->second.process->listings.refreshed_at_ns() != 0;
}

void MapsPoller::forget(uint32_t pid) {
  const auto entry = polls_.extract(pid);
  if (!entry) return;
  for (const auto& each : entry.mapped().handles) {
    if (const Handle handle = each.lock()) handle->close();
  }
  processes_.forget(pid);
}

// Takes the least recently sampled process from the cgroup that has the most, until all fit.
void MapsPoller::keep_within(size_t limit, const std::function<size_t(const Poll&)>& use_of,
                             uint32_t spared_pid) {
  struct User {
    size_t use = 0;
    std::multimap<Time, uint32_t> pids;
  };
  size_t total = 0;
  for (const auto& [pid, poll] : polls_) total += use_of(poll);
  if (total <= limit) return;
  std::unordered_map<uint64_t, User> users;
  for (const auto& [pid, poll] : polls_) {
    if (pid == spared_pid) continue;
    users[poll.cgroup_id].use += use_of(poll);
    users[poll.cgroup_id].pids.emplace(poll.sampled_at, pid);
  }
  std::multimap<size_t, User*, std::greater<>> by_use;
  for (auto& [id, user] : users) by_use.emplace(user.use, &user);
  while (total > limit && !by_use.empty()) {
    User& user = *by_use.extract(by_use.begin()).mapped();
    const uint32_t pid = user.pids.extract(user.pids.begin()).mapped();
    const size_t use = use_of(polls_.at(pid));
    forget(pid);
    total -= use;
    user.use -= use;
    if (!user.pids.empty()) by_use.emplace(user.use, &user);
  }
}

void MapsPoller::forget_idle() {
  const Time now = clocks_.now();
  processes_.forget_before(monotonic_ns() - kMaxSampleDelay.count());
  std::vector<uint32_t> idle;
  for (const auto& [pid, poll] : polls_) {
    if (now > poll.sampled_at + kProcessLife) idle.push_back(pid);
  }
  for (const uint32_t pid : idle) forget(pid);
  const auto descriptors_of = [](const Poll& poll) {
    return 1 + (poll.process && poll.process->handle ? poll.process->handle->adopted() : 0);
  };
  keep_within(limits_.descriptors, descriptors_of, 0);
}

}  // namespace pmuscope
