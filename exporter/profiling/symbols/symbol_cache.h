#pragma once

#include <cstdint>
#include <map>
#include <set>

#include "profiling/symbols/symbol_lookup.h"

namespace pmuscope {

// Remembers the lookups in one file, so that its symbol table is read again only for new functions.
class SymbolCache {
 public:
  // Names the address, if its function is known.
  void recall(uint64_t address, SymbolLookup& names) const {
    const auto after = named_.upper_bound(address);
    if (after == named_.begin()) return;
    const SymbolLookup::Symbol& symbol = std::prev(after)->second;
    names.claim(symbol.start, symbol.end, symbol.name);
  }

  // `start` is the function's start according to the unwind tables, or else the sampled address.
  bool has_no_name(uint64_t start) const { return unnamed_.contains(start); }

  void learn(const SymbolLookup::Symbol& symbol, uint64_t start) {
    if (bytes_ > kMaxBytes) *this = {};
    const bool is_new = symbol.name.empty() ? unnamed_.insert(start).second
                                            : named_.try_emplace(symbol.start, symbol).second;
    if (is_new) bytes_ += kEntryBytes + symbol.name.size();
  }

 private:
  static constexpr size_t kMaxBytes = 1 << 20;  // a cache that passes this size starts again
  static constexpr size_t kEntryBytes = 96;     // a tree's node, without the name

  std::map<uint64_t, SymbolLookup::Symbol> named_;  // by start
  std::set<uint64_t> unnamed_;
  size_t bytes_ = 0;
};

}  // namespace pmuscope
