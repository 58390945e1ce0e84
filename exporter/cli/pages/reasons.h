#pragma once

#include <cstdint>
#include <string_view>

#include "cli/pages/process_memory.h"
#include "counting/collectors/huge_pages/huge_page_host.h"

namespace pmuscope {

enum class MemoryKind { kHeap, kCode, kJit, kShared, kFile, kStack };

enum class Reason {
  kHuge,
  kHugetlbfs,
  kProcessOptedOut,
  kMappingOptedOut,
  kHostOff,
  kNotRequested,
  kSharedMemoryOff,
  kTooSmall,
  kFileUnsupported,
  kNotYet
};

// The names that the JSON uses.
std::string_view name_of(MemoryKind kind);
std::string_view name_of(Reason reason);

// A few words for a table or a sentence.
std::string_view words_for(MemoryKind kind);
std::string_view words_for(Reason reason);

// The part of a mapping that whole huge pages can cover. It may be empty.
struct AlignedSpan {
  uint64_t start = 0;
  uint64_t end = 0;
};
AlignedSpan aligned_span(const MemoryArea& area, uint64_t page_bytes);

bool is_private_memory(const MemoryArea& area);
bool is_shared_memory(const ProcessMemory& process, const MemoryArea& area);

MemoryKind kind_of(const ProcessMemory& process, size_t area);

// Returns why a mapping is not on huge pages. Of several obstacles, it gives the first to remove.
Reason reason_for(const HugePageHost& host, const ProcessMemory& process, const MemoryArea& area);

}  // namespace pmuscope
