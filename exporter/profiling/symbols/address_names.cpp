#include "profiling/symbols/address_names.h"

#include <algorithm>
#include <cstdlib>

namespace pmuscope {
namespace {

constexpr uint64_t kMaxKernelFunctionBytes = 1 << 18;  // unlisted memory follows a module's last

}  // namespace

std::string_view take_word(std::string_view& text) {
  const std::string_view word = text.substr(0, text.find_first_of(" \t"));
  text.remove_prefix(std::min(text.find_first_not_of(" \t", word.size()), text.size()));
  return word;
}

std::optional<uint64_t> AddressNames::first_unnamed_from(uint64_t start) const {
  const auto first = unnamed_.lower_bound(start);
  return first == unnamed_.end() ? std::nullopt : std::optional(*first);
}

bool AddressNames::wants(uint64_t start, uint64_t end) const {
  return first_unnamed_from(start).value_or(end) < end;
}

void AddressNames::claim(uint64_t start, uint64_t end, std::string_view name) {
  if (name.empty() || !wants(start, end)) return;
  symbols_.push_back({std::string(name.substr(0, kMaxSymbolBytes)), start, end});
  for (auto address = unnamed_.lower_bound(start); address != unnamed_.end() && *address < end;) {
    named_[*address] = symbols_.size() - 1;
    address = unnamed_.erase(address);
  }
}

const AddressNames::Symbol& AddressNames::symbol_of(uint64_t address) const {
  const auto found = named_.find(address);
  return symbols_[found == named_.end() ? 0 : found->second];
}

bool name_from_kallsyms(const std::string& kallsyms, AddressNames& names) {
  struct KernelSymbol {
    uint64_t start = 0;
    std::string_view name;  // empty for data, which only ends the function before it
  };
  // The list has no sizes and is not in order, so keep the last symbol before each address.
  std::map<uint64_t, KernelSymbol> nearest_before;
  bool has_addresses = false;
  for (std::string_view text = kallsyms; !text.empty();) {
    std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    const uint64_t start = std::strtoull(line.data(), nullptr, 16);
    has_addresses = has_addresses || start != 0;
    const std::optional<uint64_t> address = names.first_unnamed_from(start);
    if (start == 0 || !address || *address - start >= kMaxKernelFunctionBytes) continue;
    KernelSymbol& kept = nearest_before[*address];
    if (start < kept.start || (start == kept.start && !kept.name.empty())) continue;
    take_word(line);
    const bool is_code = take_word(line).find_first_of("tTwW") == 0;
    const std::string_view name = take_word(line);
    if (!name.starts_with('$')) kept = {start, is_code ? name : ""};
  }
  uint64_t end = UINT64_MAX;
  for (auto entry = nearest_before.rbegin(); entry != nearest_before.rend(); ++entry) {
    const auto& [start, name] = entry->second;
    if (start == 0) continue;
    names.claim(start, start + std::min(end - start, kMaxKernelFunctionBytes), name);
    end = start;
  }
  return has_addresses;
}

}  // namespace pmuscope
