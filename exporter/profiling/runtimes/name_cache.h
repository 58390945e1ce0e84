#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <memory>
#include <vector>

namespace pmuscope {

// The memory of all NameCaches in this process, which has one thread.
struct NameCacheTotals {
  // While all together have more than this, a cache that grows is held to an equal share of it.
  static constexpr size_t kSharedBytes = 16 << 20;
  // No cache has more than this, which is some 30,000 functions.
  static constexpr size_t kMaxBytesOfOne = 8 << 20;

  static inline size_t bytes = 0;
  static inline size_t caches = 0;
};

// Keeps what has been read from one process, for as long as there is room. Those entries that have
// gone unused for longest make way for new ones.
template <typename Value>
class NameCache {
 public:
  NameCache() { ++NameCacheTotals::caches; }
  NameCache(const NameCache&) = delete;
  ~NameCache() {
    --NameCacheTotals::caches;
    NameCacheTotals::bytes -= bytes_;
  }

  // These two return null if there is no such entry.
  std::shared_ptr<Value> find(uint64_t key) { return use(entries_.find(key)); }
  std::shared_ptr<Value> find_at_or_before(uint64_t key) {
    const auto after = entries_.upper_bound(key);
    return after == entries_.begin() ? nullptr : use(std::prev(after));
  }

  // Adds or replaces an entry.
  void keep(uint64_t key, std::shared_ptr<Value> value, size_t bytes) {
    erase(key, key + 1);
    entries_[key] = {std::move(value), bytes + kEntryBytes, ++uses_};
    bytes_ += bytes + kEntryBytes;
    NameCacheTotals::bytes += bytes + kEntryBytes;
    const bool is_short = NameCacheTotals::bytes > NameCacheTotals::kSharedBytes;
    const size_t share = NameCacheTotals::kSharedBytes / NameCacheTotals::caches;
    if (bytes_ > NameCacheTotals::kMaxBytesOfOne || (is_short && bytes_ > share)) drop_older_half();
  }

  // Removes the keys from `first` up to `end`.
  void erase(uint64_t first, uint64_t end) {
    for (auto entry = entries_.lower_bound(first); entry != entries_.end() && entry->first < end;)
      entry = remove(entry);
  }

 private:
  static constexpr size_t kEntryBytes = 128;

  struct Entry {
    std::shared_ptr<Value> value;
    size_t bytes = 0;
    uint64_t last_use = 0;
  };
  using Place = typename std::map<uint64_t, Entry>::iterator;

  std::shared_ptr<Value> use(Place entry) {
    if (entry == entries_.end()) return nullptr;
    entry->second.last_use = ++uses_;
    return entry->second.value;
  }

  Place remove(Place entry) {
    bytes_ -= entry->second.bytes;
    NameCacheTotals::bytes -= entry->second.bytes;
    return entries_.erase(entry);
  }

  void drop_older_half() {
    std::vector<uint64_t> uses;
    uses.reserve(entries_.size());
    for (const auto& [key, entry] : entries_) uses.push_back(entry.last_use);
    const auto middle = uses.begin() + static_cast<ptrdiff_t>(uses.size() / 2);
    std::ranges::nth_element(uses, middle);
    for (auto entry = entries_.begin(); entry != entries_.end();)
      entry = entry->second.last_use < *middle ? remove(entry) : std::next(entry);
  }

  std::map<uint64_t, Entry> entries_;
  size_t bytes_ = 0;
  uint64_t uses_ = 0;
};

}  // namespace pmuscope
