#pragma once

#include <cstdint>
#include <map>
#include <set>

#include "profiling/symbols/address_names.h"

namespace pmuscope {

// The functions of one file that have been looked up, so that its symbols are read again only for
// new ones.
class KnownFunctions {
 public:
  // Names the address, if its function is known.
  void recall(uint64_t address, AddressNames& names) const {
    const auto after = named_.upper_bound(address);
    if (after == named_.begin()) return;
    const AddressNames::Symbol& symbol = std::prev(after)->second;
    names.claim(symbol.start, symbol.end, symbol.name);
  }

  // `start` is the function's, by the unwind tables, or else the address.
  bool has_no_name(uint64_t start) const { return unnamed_.contains(start); }

  void learn(const AddressNames::Symbol& symbol, uint64_t start) {
    if (bytes_ > kMaxBytes) *this = {};
    const bool is_new = symbol.name.empty() ? unnamed_.insert(start).second
                                            : named_.try_emplace(symbol.start, symbol).second;
    if (is_new) bytes_ += kEntryBytes + symbol.name.size();
  }

 private:
  static constexpr size_t kMaxBytes = 1 << 20;
  static constexpr size_t kEntryBytes = 96;

  std::map<uint64_t, AddressNames::Symbol> named_;  // by start
  std::set<uint64_t> unnamed_;
  size_t bytes_ = 0;
};

}  // namespace pmuscope
