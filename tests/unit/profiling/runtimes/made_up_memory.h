#pragma once

#include <functional>
#include <map>

#include "base/socket.h"
#include "profiling/runtimes/remote_memory.h"

namespace pmuscope {

// A process whose memory is one range, with a count of the calls that would go to the broker.
struct MadeUpMemory {
  static constexpr uint64_t kStart = 0x10000;

  explicit MadeUpMemory(size_t size = 4 * PageCache::kPageBytes) : content(size, '\0') {}

  void put(uint64_t address, uint64_t word) { put(address, bytes_of(word)); }
  void put(uint64_t address, std::string_view bytes) {
    content.replace(address - kStart, bytes.size(), bytes);
  }

  RemoteMemory after(uint64_t sample_ns) {
    const auto read = [this](std::span<const MemoryRange> ranges, bool /*once*/) {
      ++reads;
      MemoryContent found{.time_ns = now_ns};
      for (const auto& [address, size] : ranges) {
        const bool is_mapped = size <= content.size() && address - kStart <= content.size() - size;
        found.parts.push_back(is_mapped ? std::optional(content.substr(address - kStart, size))
                                        : std::nullopt);
      }
      return found;
    };
    return {read, 1, cache, sample_ns};
  }

  std::string content;
  PageCache cache;
  uint64_t now_ns = 100;
  size_t reads = 0;
};

}  // namespace pmuscope
