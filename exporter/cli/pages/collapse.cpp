#include "cli/pages/collapse.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/uio.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <map>
#include <span>

#include "base/table.h"

namespace pmuscope {
namespace {

constexpr int kCollapseAdvice = 25;     // MADV_COLLAPSE, which older C libraries lack
constexpr size_t kBlocksPerBatch = 16;  // the free memory is checked again before each batch
// A mapping over this size with under 1/64 of it resident is skipped. It is only reserved address
// space, and would take long to search.
constexpr uint64_t kMaxSparseBytes = uint64_t{256} << 30;
constexpr uint64_t kSparsePart = 64;

// Bits of an entry in /proc/PID/pagemap.
constexpr uint64_t kIsPresent = uint64_t{1} << 63;
constexpr uint64_t kIsExclusive = uint64_t{1} << 56;

bool can_collapse(const HugePageHost& host, const ProcessMemory& process, size_t index) {
  const MemoryArea& area = process.areas[index];
  const Reason reason = reason_for(host, process, area);
  const uint64_t size = area.end - area.start;
  return area.resident > 0 && !area.is_device && kind_of(process, index) != MemoryKind::kStack &&
         (size <= kMaxSparseBytes || area.resident > size / kSparsePart) &&
         (reason == Reason::kHostOff || reason == Reason::kNotRequested ||
          reason == Reason::kSharedMemoryOff || reason == Reason::kNotYet);
}

std::string why_not_collapsed(int error) {
  switch (error) {
    case ENOMEM:
      return "the kernel had no free huge page, or the memory was unmapped";
    case EBUSY:
      return "its cgroup's limit refused";
    case EAGAIN:
      return "its pages were in use by the kernel; try again";
    case EINVAL:
      return "the kernel does not collapse such memory";
    default:
      return std::strerror(error);
  }
}

}  // namespace

Collapse::Collapse(const HugePageHost& host, const ProcessMemory& process)
    : page_bytes_(host.page_bytes),
      process_(static_cast<int>(::syscall(SYS_pidfd_open, process.pid, 0))) {
  if (::madvise(nullptr, 0, kCollapseAdvice) != 0) {
    throw Error(
        "this kernel cannot collapse a running process's memory; --try needs Linux 6.1 or later");
  }
  page_map_ = Fd(::open((process.directory + "/pagemap").c_str(), O_RDONLY | O_CLOEXEC));
  if (const int error = process_ && page_map_ ? advise(0, 0) : errno) {
    throw system_failure(fmt::format("change the memory of pid {}", process.pid), error,
                         "run as root, or add CAP_SYS_NICE and CAP_SYS_PTRACE");
  }
  for (size_t i = 0; i < process.areas.size(); ++i) {
    if (can_collapse(host, process, i)) add_blocks(process, process.areas[i]);
  }
}

void Collapse::add_blocks(const ProcessMemory& process, const MemoryArea& area) {
  const bool is_shared = is_shared_memory(process, area);
  const auto [first, end] = aligned_span(area, page_bytes_);
  uint64_t bytes = 0;
  for (uint64_t start = first; start < end; start += page_bytes_) {
    const std::optional<uint64_t> growth = growth_at(start, is_shared);
    if (!growth) continue;
    growth_ += blocks_.emplace_back(Block{start, *growth}).growth;
    bytes += page_bytes_;
  }
  bytes_ += bytes - std::min(bytes, area.huge);
}

std::optional<uint64_t> Collapse::growth_at(uint64_t start, bool is_shared) const {
  const auto small_bytes = static_cast<uint64_t>(::getpagesize());
  std::vector<uint64_t> pages(page_bytes_ / small_bytes);
  const auto offset = static_cast<off_t>(start / small_bytes * sizeof(uint64_t));
  // The file is empty once the process has ended or called exec.
  if (::pread(page_map_.get(), pages.data(), std::span(pages).size_bytes(), offset) <= 0 ||
      std::ranges::none_of(pages, [](uint64_t page) { return (page & kIsPresent) != 0; })) {
    return std::nullopt;
  }
  // A private page that is still shared after a fork will be copied, so it adds to the growth.
  const uint64_t kept = is_shared ? kIsPresent : kIsPresent | kIsExclusive;
  return small_bytes *
         std::ranges::count_if(pages, [kept](uint64_t page) { return (page & kept) != kept; });
}

// Returns the errno, or 0.
int Collapse::advise(uint64_t start, uint64_t size) const {
  const iovec range{reinterpret_cast<void*>(start), size};
  return ::syscall(SYS_process_madvise, process_.get(), &range, 1, kCollapseAdvice, 0) < 0 ? errno
                                                                                           : 0;
}

std::string Collapse::move_block(const HugePageHost& host, const ProcessMemory& process,
                                 uint64_t start, uint64_t& allowance) const {
  constexpr const char* kIsGone = "the process has freed it, or put it to another use";
  const auto area = std::ranges::upper_bound(process.areas, start, {}, &MemoryArea::end);
  if (area == process.areas.end() || start < area->start || start + page_bytes_ > area->end)
    return kIsGone;
  // The kernel may have moved it meanwhile.
  if (reason_for(host, process, *area) == Reason::kHuge) return {};
  if (!can_collapse(host, process, area - process.areas.begin())) return kIsGone;
  int error = EAGAIN;
  // The first attempt may fail on pages in the kernel's per-CPU lists, and it drains those lists.
  for (int attempt = 0; attempt < 2 && error == EAGAIN; ++attempt) {
    const std::optional<uint64_t> growth = growth_at(start, is_shared_memory(process, *area));
    if (!growth) return kIsGone;
    if (*growth > allowance)
      return "the process has freed or shared a part of it, and would grow more than announced";
    error = advise(start, page_bytes_);
    if (error == 0) allowance -= *growth;
  }
  return error == 0 ? std::string() : why_not_collapsed(error);
}

std::vector<std::string> Collapse::run(const HugePageHost& host, const ProcessMemory& process,
                                       const std::function<bool(uint64_t)>& may_grow) const {
  std::map<std::string, uint64_t> failures;
  // A block may use its own announced growth, and what the blocks before it have left of theirs.
  uint64_t allowance = 0;
  for (std::span rest(blocks_); !rest.empty();) {
    const std::span some = rest.first(std::min(rest.size(), kBlocksPerBatch));
    uint64_t growth = allowance;
    for (const Block& block : some) growth += block.growth;
    if (!may_grow(std::min(growth, some.size() * page_bytes_))) {
      failures["it was stopped, by a signal or for want of memory"] = rest.size() * page_bytes_;
      break;
    }
    for (const Block& block : some) {
      allowance += block.growth;
      const std::string cause = move_block(host, process, block.start, allowance);
      if (!cause.empty()) failures[cause] += page_bytes_;
    }
    rest = rest.subspan(some.size());
  }
  std::vector<std::string> sentences;
  sentences.reserve(failures.size());
  for (const auto& [cause, bytes] : failures) {
    sentences.push_back(
        fmt::format("{} was not moved: {}.", in_bytes(static_cast<double>(bytes)), cause));
  }
  return sentences;
}

}  // namespace pmuscope
