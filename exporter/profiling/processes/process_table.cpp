#include "profiling/processes/process_table.h"

#include <cerrno>
#include <csignal>

#include "base/duration.h"
#include "profiling/stack/mappings.h"

namespace pmuscope {
namespace {

// A sweep for ended processes costs one system call for each process.
constexpr uint64_t kSweepIntervalNs = 1'000'000'000;

}  // namespace

ProcessTable::ProcessTable(BrokerClient& broker, Feed feed)
    : broker_(broker),
      feed_(feed),
      files_(broker, feed == Feed::kPolls),
      runtimes_(broker, files_) {}

ProcessTable::ProcSnapshot ProcessTable::read_proc(const ProcessIdentity& identity,
                                                   const Process* known, uint64_t stack_start) {
  const uint64_t place = place_of_process(identity.pid);
  const bool renews = known && known->handle && known->handle->is_open();
  const uint64_t renewed = renews ? known->handle->id() : 0;
  const auto described = broker_.call(place, {.call = BrokerCall::kDescribe,
                                              .handle = renewed,
                                              .pid = identity.pid,
                                              .offset = stack_start});

  std::string maps = described->bytes;
  const uint64_t handle = described->handle ? described->handle->id() : renewed;
  for (uint64_t size = described->reply.facts.size; maps.size() < size;) {
    const auto part = broker_.call(place, {.call = BrokerCall::kRead,
                                           .handle = handle,
                                           .offset = maps.size(),
                                           .size = kMaxReplyBytes});
    if (part->bytes.empty()) break;
    maps += part->bytes;
  }
  maps.resize(maps.rfind('\n') + 1);
  return {identity, described, parse_maps(maps)};
}

void ProcessTable::add_process(const SampledProcess& process, bool is_known) {
  const auto process_with = [&](uint32_t pid) {
    const AddressSpace* space = spaces_.find(pid, process.time_ns);
    return space ? space->process.get() : nullptr;
  };
  const Process* known = is_known ? process_with(process.self.pid) : nullptr;
  Arrival arrival{process, read_proc(process.self, known, process.stack_start), {process.parent}};
  // The process may have ended already. Its parent then stands in: the two had the same root and,
  // until an exec, the same mappings. Siblings that arrive together share one snapshot.
  const Process* parent = process_with(process.parent.pid);
  const bool follows_sibling =
      !arrivals_.empty() && arrivals_.back().process.parent.pid == process.parent.pid;
  if (process.parent.pid != 0 && !(parent && parent->has_maps) && !follows_sibling)
    arrival.parent = read_proc(process.parent, nullptr);
  arrivals_.push_back(std::move(arrival));
}

const std::shared_ptr<Process>& ProcessTable::apply_snapshot(ProcSnapshot snapshot,
                                                             uint64_t time_ns, uint32_t uid) {
  std::shared_ptr<Process>& process = spaces_.find_or_add(snapshot.identity.pid, time_ns).process;
  if (!process)
    process = std::make_shared<Process>(Process{.identity = snapshot.identity, .uid = uid});
  if (!snapshot.described || snapshot.described->reply.time_ns == 0) return process;
  BrokerExchange& described = *snapshot.described;
  process->was_denied = described.reply.status == BrokerStatus::kDenied;
  process->has_maps = process->has_new_code = process->may_have_runtime = true;
  process->has_user = described.reply.has_user != 0;
  if (described.handle) process->handle = described.handle;
  if (described.lent) process->pidfd = std::move(described.lent);
  if (described.reply.has_root != 0) process->root = {process->handle, described.reply.root};
  spaces_.add_from_proc(snapshot.identity.pid, described.reply.time_ns,
                        std::move(snapshot.mappings));
  return process;
}

void ProcessTable::look_for_moved_text(AddressSpace& space) {
  if (!space.take_doubt()) return;
  Process& process = *space.process;
  const ProcSnapshot now = read_proc(process.identity, &process);
  space.add_moved_text(now.mappings, now.described->reply.time_ns);
  space.each_region([&](Region& each) {
    if (each.mapping.is_moved_text) files_.open_ahead(process, each);
  });
}

void ProcessTable::apply_arrival(Arrival arrival) {
  const SampledProcess& sampled = arrival.process;
  Process& process = *apply_snapshot(std::move(arrival.own), sampled.time_ns, sampled.uid);
  process.uid = sampled.uid;
  if (sampled.parent.pid != 0) {
    const auto& parent = apply_snapshot(std::move(arrival.parent), sampled.time_ns, sampled.uid);
    if (!process.root.handle) process.root = parent->root;
    if (sampled.runs_parents_code && parent->identity.start_ns < process.identity.start_ns)
      process.forked_from = parent;
  }
  AddressSpace& space = spaces_.find_or_add(sampled.self.pid, sampled.time_ns);
  if (space.parent() && space.parent()->process) process.forked_from = space.parent()->process;
  if (feed_ == Feed::kPolls) return;
  process.may_have_runtime = true;
  // The changes that were applied before this arrival can be newer than its snapshot.
  look_for_moved_text(space);
  // `hot` gets most samples late, when their process and its files may have gone.
  space.each_region([&](Region& region) { files_.open_ahead(process, region); });
  process.has_new_code = false;
}

void ProcessTable::add_changes(std::vector<MemoryChange> changes) {
  for (MemoryChange& change : changes) {
    const uint32_t pid = change.pid;
    Region* region = spaces_.apply(std::move(change));
    AddressSpace* space = region ? spaces_.find(pid, region->since_ns) : nullptr;
    if (!space || !space->process) continue;
    files_.open_ahead(*space->process, *region);
    if (region->file && region->file->is_runtime) space->process->may_have_runtime = true;
    look_for_moved_text(*space);
  }
  for (Arrival& arrival : std::exchange(arrivals_, {})) apply_arrival(std::move(arrival));
}

void ProcessTable::forget_before(uint64_t time_ns) {
  const uint64_t now_ns = monotonic_ns();
  if (now_ns < swept_at_ns_ + kSweepIntervalNs) return;
  swept_at_ns_ = now_ns;
  // A MapsPoller hears of each end, and calls forget().
  spaces_.forget_before(time_ns, now_ns, [&](uint32_t pid) {
    return feed_ == Feed::kPolls || ::kill(static_cast<pid_t>(pid), 0) == 0 || errno != ESRCH;
  });
  files_.forget_unused();
}

}  // namespace pmuscope
