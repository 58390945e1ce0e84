#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "profiling/symbols/byte_reader.h"

namespace pmuscope {

struct MemoryRange {
  uint64_t address = 0;
  uint64_t size = 0;
};

// Thrown when a process's memory does not hold what it should. The memory may be hostile, or the
// object may have been freed or not yet built, or the process may have ended.
struct Unreadable {};

inline void require_sense(bool holds) {
  if (!holds) throw Unreadable();
}

// The content of some ranges, read in one go.
struct MemoryContent {
  std::vector<std::optional<std::string>> parts;  // empty where a range could not be read
  uint64_t time_ns = 0;                           // they were read no earlier than this
};

// The pages that were read last, of all processes.
class PageCache {
 public:
  static constexpr uint64_t kPageBytes = 4096;

  struct Page {
    uint64_t owner = 0;
    uint64_t address = 0;
    uint64_t time_ns = 0;
    std::optional<std::string> bytes;
  };
  // The entry may hold another page.
  Page& entry_for(uint64_t owner, uint64_t address);

 private:
  std::vector<Page> pages_;
};

// A process's memory, as it is at some time after one sample. Each function may throw Unreadable
// or Deferred. The reads for one sample are limited, and all reads past that limit fail.
class RemoteMemory {
 public:
  // One call reads no more ranges than this, and about this many bytes.
  static constexpr size_t kMaxRanges = 256;
  static constexpr uint64_t kMaxRangeBytes = 32 << 10;

  // With `once`, the caller will not ask again after Deferred.
  using Reader = std::function<MemoryContent(std::span<const MemoryRange>, bool once)>;

  // `owner` tells processes apart in the cache.
  RemoteMemory(Reader read, uint64_t owner, PageCache& cache, uint64_t sample_ns)
      : read_(std::move(read)), owner_(owner), cache_(cache), sample_ns_(sample_ns) {}

  std::string bytes(uint64_t address, uint64_t size);
  // Returns nothing in place of throwing Unreadable.
  std::optional<uint64_t> word_if_readable(uint64_t address);

  template <typename Value>
  Value at(uint64_t address) {
    return ByteReader(bytes(address, sizeof(Value))).read<Value>();
  }
  uint64_t word(uint64_t address) { return at<uint64_t>(address); }

  // A string that ends with a zero byte. One that is longer than `most` is cut.
  std::string c_string(uint64_t address, size_t most);
  // A string of characters that are 1, 2 or 4 bytes wide, in UTF-8. A long one is cut.
  std::string characters(uint64_t address, uint64_t count, size_t width);

  // Reads the pages of these addresses in one call, which saves a call for each.
  void prefetch(const std::vector<uint64_t>& addresses);
  // The same memory, for what never changes. A page is then kept for later samples too.
  RemoteMemory& constants();

  // From now on, a page that was read before this time is read again.
  void distrust_before(uint64_t time_ns) { sample_ns_ = time_ns; }
  // When the page of this address was read.
  uint64_t time_of(uint64_t address) { return page_of(address).time_ns; }

  // These two bypass the cache. The first is for small ranges, and the second for one part of a
  // scan that remembers how far it has come.
  MemoryContent gather(std::span<const MemoryRange> ranges);
  std::string read_once(const MemoryRange& range);

 private:
  MemoryContent read(std::span<const MemoryRange> ranges, bool once);
  bool has(const PageCache::Page& page, uint64_t address) const;
  const PageCache::Page& page_of(uint64_t address);

  Reader read_;
  uint64_t owner_;
  PageCache& cache_;
  uint64_t sample_ns_;
  size_t reads_ = 0;
  uint64_t bytes_ = 0;
  std::unique_ptr<RemoteMemory> constants_;
};

}  // namespace pmuscope
