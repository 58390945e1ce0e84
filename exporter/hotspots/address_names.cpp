#include "hotspots/address_names.h"

#include <algorithm>
#include <optional>

#include "base/text.h"

namespace pmuscope {
namespace {

constexpr size_t kMaxSymbolBytes = 1024;

// Removes the first word and the blanks after it from text.
std::string_view take_word(std::string_view& text) {
  const std::string_view word = text.substr(0, text.find_first_of(" \t"));
  text.remove_prefix(std::min(text.find_first_not_of(" \t", word.size()), text.size()));
  return word;
}

std::optional<uint64_t> take_hex(std::string_view& text) {
  const std::string_view word = take_word(text);
  return parse_integer<uint64_t>(word.starts_with("0x") ? word.substr(2) : word, 16);
}

}  // namespace

bool AddressNames::wants(uint64_t start, uint64_t end) const {
  const auto first = unnamed_.lower_bound(start);
  return first != unnamed_.end() && *first < end;
}

void AddressNames::claim(uint64_t start, uint64_t end, std::string_view name) {
  if (name.empty() || !wants(start, end)) return;
  names_.emplace_back(name.substr(0, kMaxSymbolBytes));
  for (auto address = unnamed_.lower_bound(start); address != unnamed_.end() && *address < end;) {
    named_[*address] = names_.size() - 1;
    address = unnamed_.erase(address);
  }
}

std::string_view AddressNames::name_of(uint64_t address) const {
  const auto found = named_.find(address);
  return found == named_.end() ? std::string_view() : names_[found->second];
}

bool name_from_kallsyms(std::string_view text, AddressNames& names) {
  struct KernelSymbol {
    uint64_t start;
    std::string_view name;  // empty for data, which only ends the function before it
  };
  std::vector<KernelSymbol> symbols;
  for (std::string_view line : split(text, '\n')) {
    const uint64_t start = take_hex(line).value_or(0);
    const bool is_code = take_word(line).find_first_of("tTwW") == 0;
    const std::string_view name = take_word(line);
    if (start != 0 && !name.starts_with('$')) symbols.push_back({start, is_code ? name : ""});
  }
  std::stable_sort(symbols.begin(), symbols.end(),
                   [](const auto& a, const auto& b) { return a.start < b.start; });
  // The list has no sizes, and a module's last function is followed by unlisted memory.
  constexpr uint64_t kMaxFunctionBytes = 1 << 18;
  for (size_t i = 0, next = 0; i < symbols.size(); ++i) {
    const uint64_t start = symbols[i].start;
    while (next < symbols.size() && symbols[next].start <= start) ++next;
    const uint64_t gap = next < symbols.size() ? symbols[next].start - start : UINT64_MAX - start;
    names.claim(start, start + std::min(gap, kMaxFunctionBytes), symbols[i].name);
  }
  return !symbols.empty();
}

void name_from_jit_map(std::string_view text, AddressNames& names) {
  if (text.starts_with("\xef\xbb\xbf")) text.remove_prefix(3);
  while (!text.empty()) {
    const size_t line_start = text.rfind('\n') + 1;
    std::string_view line = text.substr(line_start);
    text = text.substr(0, std::max<size_t>(line_start, 1) - 1);
    if (line.ends_with('\r')) line.remove_suffix(1);
    const std::optional<uint64_t> start = take_hex(line);
    const std::optional<uint64_t> size = take_hex(line);
    if (start && size && *size <= UINT64_MAX - *start) names.claim(*start, *start + *size, line);
  }
}

}  // namespace pmuscope
