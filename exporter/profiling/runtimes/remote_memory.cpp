#include "profiling/runtimes/remote_memory.h"

#include <algorithm>
#include <filesystem>

#include "bpf/profiling/walk_abi.h"
#include "profiling/symbols/symbol_lookup.h"

namespace pmuscope {
namespace {

constexpr size_t kCachedPages = 256;
// Each read is a call to the broker. A new function takes about five, so this many are enough for a
// hundred of them, and the rest are named at the next sample.
constexpr size_t kMaxReadsPerSample = 512;
// Cached pages cost no call, but decoding them takes time too. A short read counts as a longer one.
constexpr uint64_t kMaxBytesPerSample = 4 << 20;
constexpr uint64_t kLeastCountedBytes = 32;

}  // namespace

PageCache::Page& PageCache::entry_for(uint64_t owner, uint64_t address) {
  pages_.resize(kCachedPages);
  return pages_[pmu_hash(owner, address) % kCachedPages];
}

MemoryContent RemoteMemory::read(std::span<const MemoryRange> ranges, bool once) {
  require_sense(++reads_ <= kMaxReadsPerSample);
  MemoryContent content = read_(ranges, once);
  content.parts.resize(ranges.size());
  return content;
}

// A page that was read after the sample is at least as near to the sample as a new read would be.
bool RemoteMemory::has(const PageCache::Page& page, uint64_t address) const {
  const bool is_for_constants = sample_ns_ == 0;
  return page.owner == owner_ && page.address == address &&
         (is_for_constants ? page.bytes.has_value() : page.time_ns >= sample_ns_);
}

void RemoteMemory::prefetch(const std::vector<uint64_t>& addresses) {
  std::vector<MemoryRange> ranges;
  for (const uint64_t address : addresses) {
    const uint64_t start = address - address % PageCache::kPageBytes;
    if (!has(cache_.entry_for(owner_, start), start) &&
        ranges.size() < kMaxRangeBytes / PageCache::kPageBytes &&
        std::ranges::count(ranges, start, &MemoryRange::address) == 0) {
      ranges.push_back({start, PageCache::kPageBytes});
    }
  }
  if (ranges.empty()) return;
  MemoryContent content = read(ranges, false);
  for (size_t i = 0; i < ranges.size(); ++i) {
    cache_.entry_for(owner_, ranges[i].address) = {owner_, ranges[i].address,
                                                   std::max(content.time_ns, sample_ns_),
                                                   std::move(content.parts[i])};
  }
}

RemoteMemory& RemoteMemory::constants() {
  const auto counted = [this](auto ranges, bool once) { return read(ranges, once); };
  if (!constants_) constants_ = std::make_unique<RemoteMemory>(counted, owner_, cache_, 0);
  return *constants_;
}

const PageCache::Page& RemoteMemory::page_of(uint64_t address) {
  const uint64_t start = address - address % PageCache::kPageBytes;
  const PageCache::Page& page = cache_.entry_for(owner_, start);
  if (!has(page, start)) prefetch({start});
  return page;
}

std::string RemoteMemory::bytes(uint64_t address, uint64_t size) {
  const uint64_t counted = std::max(size, kLeastCountedBytes);
  require_sense(address >= PageCache::kPageBytes && counted <= kMaxBytesPerSample - bytes_);
  bytes_ += counted;
  std::string all;
  while (all.size() < size) {
    const std::optional<std::string>& page = page_of(address + all.size()).bytes;
    if (!page) throw Unreadable();
    all.append(*page, (address + all.size()) % PageCache::kPageBytes, size - all.size());
  }
  return all;
}

std::optional<uint64_t> RemoteMemory::word_if_readable(uint64_t address) {
  if (address < PageCache::kPageBytes || address % sizeof(uint64_t) != 0) return std::nullopt;
  const std::optional<std::string>& page = page_of(address).bytes;
  if (!page) return std::nullopt;
  return ByteReader(*page, address % PageCache::kPageBytes).read<uint64_t>();
}

std::string RemoteMemory::c_string(uint64_t address, size_t most) {
  std::string text;
  while (text.size() < most && text.find('\0') == std::string::npos) {
    const uint64_t next = address + text.size();
    text += bytes(
        next, std::min(most - text.size(), PageCache::kPageBytes - next % PageCache::kPageBytes));
  }
  return text.substr(0, text.find('\0'));
}

std::string RemoteMemory::characters(uint64_t address, uint64_t count, size_t width) {
  require_sense(width == 1 || width == 2 || width == 4);
  const std::string raw = bytes(address, std::min<uint64_t>(count, kMaxSymbolBytes) * width);
  std::u32string text;
  for (ByteReader reader(raw); !reader.at_end();) {
    const char32_t code = width == 1   ? reader.read<uint8_t>()
                          : width == 2 ? reader.read<uint16_t>()
                                       : reader.read<uint32_t>();
    const bool is_character = code < 0xd800 || (code >= 0xe000 && code <= 0x10ffff);
    text += is_character ? code : U'\ufffd';
  }
  return std::filesystem::path(text).string();
}

MemoryContent RemoteMemory::gather(std::span<const MemoryRange> ranges) {
  MemoryContent all{.time_ns = UINT64_MAX};
  for (size_t count = 0; !ranges.empty(); ranges = ranges.subspan(count)) {
    uint64_t bytes = 0;
    for (count = 0; count < std::min(kMaxRanges, ranges.size()) && bytes < kMaxRangeBytes; ++count)
      bytes += ranges[count].size;
    MemoryContent some = read(ranges.first(count), false);
    std::ranges::move(some.parts, std::back_inserter(all.parts));
    all.time_ns = std::min(all.time_ns, std::max(some.time_ns, sample_ns_));
  }
  return all;
}

std::string RemoteMemory::read_once(const MemoryRange& range) {
  std::optional<std::string> part = std::move(read({&range, 1}, true).parts[0]);
  if (!part) throw Unreadable();
  return *std::move(part);
}

}  // namespace pmuscope
