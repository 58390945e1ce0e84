#include "profiling/symbols/symbol_lookup.h"

#include <algorithm>

namespace pmuscope {
std::string_view take_word(std::string_view& text) {
  const std::string_view word = text.substr(0, text.find_first_of(" \t"));
  text.remove_prefix(std::min(text.find_first_not_of(" \t", word.size()), text.size()));
  return word;
}

std::optional<uint64_t> SymbolLookup::first_unnamed_from(uint64_t start) const {
  const auto first = unnamed_.lower_bound(start);
  return first == unnamed_.end() ? std::nullopt : std::optional(*first);
}

bool SymbolLookup::wants(uint64_t start, uint64_t end) const {
  return first_unnamed_from(start).value_or(end) < end;
}

void SymbolLookup::claim(uint64_t start, uint64_t end, std::string_view name) {
  if (name.empty() || !wants(start, end)) return;
  symbols_.push_back({std::string(name.substr(0, kMaxSymbolBytes)), start, end});
  for (auto address = unnamed_.lower_bound(start); address != unnamed_.end() && *address < end;) {
    named_[*address] = symbols_.size() - 1;
    address = unnamed_.erase(address);
  }
}

const SymbolLookup::Symbol& SymbolLookup::symbol_of(uint64_t address) const {
  const auto found = named_.find(address);
  return symbols_[found == named_.end() ? 0 : found->second];
}

}  // namespace pmuscope
