#include "events/perf/trial.h"

#include <sys/ioctl.h>
#include <sys/mman.h>

#include <algorithm>
#include <cerrno>
#include <thread>

#include "base/duration.h"
#include "events/names/machine.h"
#include "events/perf/affinity.h"
#include "events/perf/perf_event.h"

namespace pmuscope {
namespace {

constexpr auto kTrialStep = std::chrono::microseconds(200);
constexpr auto kReleaseTime = std::chrono::milliseconds(250);
constexpr int kCodeFetches = 8;

// A multiplexed group is scheduled within a few multiplexing intervals. A group of one event or one
// ratio cannot be split further and is dropped if it times out, so it may wait behind many groups.
Duration scheduling_timeout(uint32_t rotation_ms, bool behind_many) {
  using std::chrono::milliseconds;
  const milliseconds interval(std::min(rotation_ms, kMaxMultiplexingMs));
  return behind_many ? std::max(25 * interval, milliseconds(250))
                     : std::max(6 * interval, milliseconds(25));
}

// Unmaps this function's own page. The kernel maps the page again at once, which causes an iTLB
// walk.
[[gnu::noinline]] bool refetch_code(size_t page_bytes) {
  const auto address = reinterpret_cast<uintptr_t>(&refetch_code);
  return ::madvise(reinterpret_cast<void*>(address - address % page_bytes), page_bytes,
                   MADV_DONTNEED) == 0;
}

bool run_known_loop() {
  const auto page_bytes = static_cast<size_t>(::sysconf(_SC_PAGESIZE));
  const size_t bytes = kLoopPages * page_bytes;
  void* memory = ::mmap(nullptr, bytes, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) return false;
  ::madvise(memory, bytes, MADV_NOHUGEPAGE);
  const auto* pages = static_cast<const volatile char*>(memory);
  for (size_t offset = 0; offset < bytes; offset += page_bytes) static_cast<void>(pages[offset]);
  // The volatile bound keeps the compiler from unrolling the branches away.
  const volatile uint64_t iterations = kLoopIterations;
  for (uint64_t i = 0; i < iterations; ++i) static_cast<void>(pages[0]);
  ::munmap(memory, bytes);
  for (int i = 0; i < kCodeFetches; ++i) {
    if (!refetch_code(page_bytes)) return false;
  }
  return true;
}

// Opens and starts one group for all that runs on a CPU. The leader is first. The result is empty
// if any member fails.
std::vector<Fd> open_group(const std::vector<Encoding>& members, int cpu, const HostPaths& paths) {
  std::vector<Fd> fds;
  for (const Encoding& member : members) {
    perf_event_attr attributes = attributes_of(member);
    attributes.disabled = fds.empty();
    const int leader = fds.empty() ? -1 : fds[0].get();
    fds.push_back(open_event(attributes, {.cpu = cpu, .leader = leader}, paths).fd);
    if (!fds.back()) return {};
  }
  if (fds.empty() || ::ioctl(fds[0].get(), PERF_EVENT_IOC_ENABLE, 0) != 0) return {};
  return fds;
}

}  // namespace

// Prefers a CPU that this process may run on, so that the known loop can.
int HostTrials::cpu_for(const std::string& pmu) const {
  for (const CpuList& candidates : {without(cpus_, without(cpus_, allowed_cpus())), cpus_}) {
    for (const int cpu : candidates) {
      if (pmu_serves(paths_, pmu, cpu)) return cpu;
    }
  }
  return -1;
}

int HostTrials::open_error(const Encoding& encoding) {
  const int cpu = cpu_for(encoding.pmu);
  if (cpu < 0) return ENODEV;
  perf_event_attr attributes = attributes_of(encoding);
  attributes.disabled = 1;
  return open_event(attributes, {.cpu = cpu}, paths_).error;
}

bool HostTrials::runs(const std::vector<Encoding>& group) {
  const std::vector<Fd> fds = open_group(group, cpu_for(group.front().pmu), paths_);
  if (fds.empty()) return false;
  const bool is_small = group.size() <= 2;
  const Time deadline =
      Clock::now() +
      scheduling_timeout(read_rotation_ms(paths_, group.front().pmu), is_small && !has_timed_out_);
  // A failed attempt to schedule a group can add a moment of running time. So require the group to
  // run for most of one short step.
  PerfReading before = read_event(fds[0]);
  for (int step = 0; step < 3 || Clock::now() < deadline; ++step) {
    std::this_thread::sleep_for(kTrialStep);
    const PerfReading after = read_event(fds[0]);
    if (2 * (after.running_ns - before.running_ns) > after.enabled_ns - before.enabled_ns) {
      return true;
    }
    before = after;
  }
  has_timed_out_ |= is_small;
  return false;
}

// Some PMUs give an event to only one counter at a time, and the kernel frees the counters of a
// pmuscope that has just exited a moment later. So the first count of zero is retried.
std::vector<uint64_t> HostTrials::count_known_loop(const std::vector<Encoding>& group) {
  std::vector<uint64_t> counts = count_once(group);
  if (counts != std::vector<uint64_t>{0} || std::exchange(has_waited_, true)) return counts;
  std::this_thread::sleep_for(kReleaseTime);
  return count_once(group);
}

std::vector<uint64_t> HostTrials::count_once(const std::vector<Encoding>& group) {
  const int cpu = cpu_for(group.front().pmu);
  const CpuPin pin(cpu);
  if (!pin) return {};
  const std::vector<Fd> fds = open_group(group, cpu, paths_);
  std::vector<PerfReading> before(fds.size());
  std::ranges::transform(fds, before.begin(), read_event);
  if (fds.empty() || !run_known_loop()) return {};
  std::vector<uint64_t> counts;
  for (size_t i = 0; i < before.size(); ++i) {
    const PerfReading after = read_event(fds[i]);
    const uint64_t running_ns = after.running_ns - before[i].running_ns;
    if (running_ns == 0 || running_ns < after.enabled_ns - before[i].enabled_ns) return {};
    counts.push_back(after.count - before[i].count);
  }
  return counts;
}

}  // namespace pmuscope
