#include "cli/pages/remedies.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace pmuscope {
namespace {

constexpr const char* kGrowthRisk =
    "Memory that is used sparsely grows to whole huge pages, and a fault may wait while the kernel "
    "frees one.";
constexpr const char* kHostRisk =
    "It holds for every process of the host, and those that use memory sparsely grow.";
constexpr const char* kOptOutRisk =
    "Someone chose that, often against growth or pauses; find out why first.";

Remedy remedy_for_unrequested(RuntimeKind runtime, MemoryKind kind, const HugePageHost& host) {
  if (runtime == RuntimeKind::kJvm)
    return {"Start Java with `-XX:+UseTransparentHugePages`.", kGrowthRisk};
  if (kind != MemoryKind::kHeap)
    return {"Call madvise(MADV_HUGEPAGE) on this memory, before it is first used.", kGrowthRisk};
  switch (runtime) {
    case RuntimeKind::kGlibc:
    case RuntimeKind::kPostgres:
      return {
          "Start it with `GLIBC_TUNABLES=glibc.malloc.hugetlb=1` in its environment; that needs "
          "glibc 2.35. Memory that does not come from malloc needs madvise(MADV_HUGEPAGE).",
          kGrowthRisk};
    case RuntimeKind::kJemalloc:
      return {"Start it with `MALLOC_CONF=thp:always` in its environment.", kGrowthRisk};
    default:
      return {
          fmt::format("It has no setting that asks for them. Call madvise(MADV_HUGEPAGE) on this "
                      "memory, or run `echo always >{}` on the host.",
                      host.enabled.file),
          kHostRisk};
  }
}

Remedy reserve_for_postgres(const PagesHost& host, const MemoryArea& area) {
  const uint64_t page = std::max<uint64_t>(host.reserved_page_bytes, 1);
  const uint64_t pages = host.reserved_pages + (area.end - area.start + page - 1) / page + 1;
  return {
      fmt::format("Run `sysctl -w vm.nr_hugepages={}` on the host, and restart PostgreSQL with "
                  "`huge_pages=on`. Its default, try, falls back to small pages without a word.",
                  pages),
      "Nothing else can use the reserved memory, and without it PostgreSQL no longer starts. A "
      "pod must request it."};
}

Remedy allow_shared(const HugePageHost& host, const ProcessMemory& process,
                    const MemoryArea& area) {
  const auto mount = process.tmpfs.find(area.device);
  if (mount != process.tmpfs.end() && host.shmem_enabled.value != "deny") {
    return {fmt::format("Remount {} with `huge=within_size`, and make its files anew.",
                        mount->second.mount_point),
            "It holds for every large file there."};
  }
  if (process.runtime == RuntimeKind::kJvm) {
    return {fmt::format("Run `echo advise >{}` on the host, and start Java with "
                        "`-XX:+UseTransparentHugePages`.",
                        host.shmem_enabled.file),
            kGrowthRisk};
  }
  return {fmt::format("Run `echo within_size >{}` on the host, and restart it.",
                      host.shmem_enabled.file),
          kHostRisk};
}

Remedy remedy_for_code(RuntimeKind runtime) {
  if (runtime == RuntimeKind::kNode)
    return {"Start Node with `--use-largepages=on`.",
            "Each process then has its own copy of the code."};
  return {
      "Link it with `-Wl,-z,max-page-size=2097152`, and keep it on a file system with large folios "
      "or have it copy its code to huge pages at start, as BOLT's -hugify does.",
      "The file grows, and fewer instruction TLB misses often gain no time."};
}

// For memory that may have huge pages and has not got them. The host's counts run from its boot,
// so they only hint at the cause.
Remedy remedy_for_delay(const PagesHost& all, const MemoryArea& area) {
  const HugePageHost& host = all.huge;
  if (host.fallbacks > host.faults / 20 && 2 * host.limit_fallbacks >= host.fallbacks) {
    return {
        "The host's counts point to a cgroup's limit, which had no room for whole huge pages. "
        "Raise its memory limit.",
        "It will use that memory."};
  }
  if (host.fallbacks > host.faults / 20) {
    return {
        "The host's counts point to fragmented memory. Run `sysctl -w vm.compact_memory=1` on the "
        "host, and restart it or use --try.",
        "Compacting stalls other processes for a moment."};
  }
  if (host.splits > (host.faults + host.collapses) / 4) {
    return {
        "The host's counts point to splitting, as when parts of huge pages are given back or "
        "protected. Let its allocator keep freed memory.",
        "It holds on to more memory."};
  }
  const double minutes =
      static_cast<double>(area.resident - area.huge) / all.collapse_bytes_per_second / 60;
  return {
      fmt::format("It waits for khugepaged, which needs at least {:.0f} min for this mapping. Use "
                  "--try, or run `echo 1000 >{}/khugepaged/scan_sleep_millisecs` on the host.",
                  std::ceil(minutes), host.directory),
      "khugepaged takes more CPU time."};
}

}  // namespace

Remedy remedy_for(const PagesHost& host, const ProcessMemory& process, const MemoryArea& area,
                  MemoryKind kind, Reason reason) {
  const bool is_done = reason == Reason::kHuge || reason == Reason::kHugetlbfs;
  if (is_done || process.runtime == RuntimeKind::kRedis || kind == MemoryKind::kStack) return {};
  const bool fits_by_size = area.end - area.start >= host.huge.page_bytes;
  if (process.runtime == RuntimeKind::kPostgres && kind == MemoryKind::kShared && fits_by_size &&
      !process.tmpfs.contains(area.device)) {
    return reserve_for_postgres(host, area);
  }
  switch (reason) {
    case Reason::kProcessOptedOut:
      return {
          "It, or a process that started it, called prctl(PR_SET_THP_DISABLE). Remove that, or the "
          "setting behind it.",
          kOptOutRisk};
    case Reason::kMappingOptedOut:
      return {process.runtime == RuntimeKind::kJemalloc
                  ? "Take thp:never out of its MALLOC_CONF."
                  : "It called madvise(MADV_NOHUGEPAGE) on this memory, or mapped it with "
                    "MAP_STACK. Remove that.",
              kOptOutRisk};
    case Reason::kHostOff:
      return {fmt::format("Run `echo madvise >{}` on the host, and then this again.",
                          host.huge.enabled.file),
              "Every program that asks for huge pages then gets them."};
    case Reason::kNotRequested:
      return remedy_for_unrequested(process.runtime, kind, host.huge);
    case Reason::kSharedMemoryOff:
      return allow_shared(host.huge, process, area);
    case Reason::kNotYet:
      return remedy_for_delay(host, area);
    default:
      break;
  }
  if (kind == MemoryKind::kCode) return fits_by_size ? remedy_for_code(process.runtime) : Remedy();
  if (reason == Reason::kFileUnsupported) {
    return {
        "Keep the file on a file system with large folios, such as XFS, and call "
        "madvise(MADV_HUGEPAGE) on it; or read it into the heap.",
        "More of the file is read at each fault."};
  }
  if (!is_private_memory(area)) {
    return fits_by_size
               ? Remedy{"Map it at an address that is aligned as its offset is, to a huge page.",
                        kGrowthRisk}
               : Remedy();
  }
  return {
      "Map memory in few large pieces, each aligned to a huge page, and without guard pages "
      "between them.",
      kGrowthRisk};
}

}  // namespace pmuscope
