#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "base/file.h"

namespace pmuscope {

// A host's settings for transparent huge pages, and its counts since it booted.
struct HugePageHost {
  uint64_t page_bytes = 0;  // the size of a PMD-mapped huge page: 2 MiB on x86
  std::string directory;    // where sysfs has the settings

  // A setting's value for that page size, and the file that decides the value.
  struct Mode {
    std::string value;
    std::string file;
  };
  Mode enabled;
  Mode shmem_enabled;
  std::string defrag;

  uint64_t faults = 0;
  uint64_t fallbacks = 0;        // faults that wanted a huge page and got small pages
  uint64_t limit_fallbacks = 0;  // the fallbacks that a cgroup's memory limit caused
  uint64_t collapses = 0;
  uint64_t splits = 0;
};

// Returns nothing if the kernel has no transparent huge pages.
std::optional<HugePageHost> read_huge_page_host(const HostPaths& paths);

}  // namespace pmuscope
