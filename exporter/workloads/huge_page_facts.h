#pragma once

#include <cstdint>
#include <string>

namespace pmuscope {

// A host's transparent huge pages: its settings, and its counts since it booted.
struct HugePageHost {
  uint64_t page_bytes = 0;  // of the size that one entry of a page table's second level maps
  std::string directory;    // of the settings

  // What holds for that size, and the file that decides it.
  struct Mode {
    std::string value;
    std::string file;
  };
  Mode enabled;
  Mode shmem_enabled;
  std::string defrag;

  uint64_t faults = 0;
  uint64_t fallbacks = 0;        // faults that wanted one and got small pages
  uint64_t limit_fallbacks = 0;  // those of them that a cgroup's limit refused
  uint64_t collapses = 0;
  uint64_t splits = 0;
};

}  // namespace pmuscope
