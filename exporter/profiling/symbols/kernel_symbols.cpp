#include "profiling/symbols/kernel_symbols.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <map>

namespace pmuscope {
namespace {

// The list has no sizes, and unlisted memory follows the last function of a module.
constexpr uint64_t kMaxKernelFunctionBytes = 1 << 18;

}  // namespace

KernelSymbols::KernelSymbols(std::istream& kallsyms, bool is_long_lived)
    : is_long_lived_(is_long_lived) {
  std::map<std::string, uint16_t> modules;
  auto module = modules.emplace("", 0).first;
  for (std::string line; std::getline(kallsyms, line);) {
    // A line is "ADDRESS TYPE NAME", and then a tab and "[MODULE]" if the symbol has a module.
    char* type = nullptr;
    const uint64_t start = std::strtoull(line.c_str(), &type, 16);
    std::string_view rest = type;
    if (rest.size() <= 3) continue;
    const bool is_text = std::strchr("tTwW", rest[1]) != nullptr;
    const std::string_view name = rest.substr(3, rest.find('\t', 3) - 3);
    rest.remove_prefix(std::min(3 + name.size() + 1, rest.size()));
    const bool is_mark = name.starts_with('$') || name.starts_with("__pfx_");
    if (start == 0 || is_mark || (is_long_lived && rest == "[bpf]")) continue;
    // Data matters only where it ends a function. The core kernel is listed in order, so there only
    // the first of a run of data symbols can. A module's symbols are in no order.
    const bool follows_code = !entries_.empty() && entries_.back().is_code;
    if (!is_text && rest.empty() && !follows_code) continue;
    if (module->first != rest) module = modules.emplace(rest, modules.size()).first;
    const bool is_code = is_text && !name.ends_with("_etext") && name != "_einittext";
    entries_.push_back({start, static_cast<uint32_t>(names_.size()), module->second, is_code});
    if (is_code) names_.append(name).push_back('\0');
  }
  // Only the modules' part needs sorting.
  const auto by_start = [](const Entry& a, const Entry& b) { return a.start < b.start; };
  const auto unsorted = std::is_sorted_until(entries_.begin(), entries_.end(), by_start);
  std::stable_sort(unsorted, entries_.end(), by_start);
  std::inplace_merge(entries_.begin(), unsorted, entries_.end(), by_start);
  if (!is_long_lived) return;
  entries_.shrink_to_fit();
  names_.shrink_to_fit();
}

bool KernelSymbols::symbolize(SymbolLookup& names) const {
  for (uint64_t from = 0; const std::optional<uint64_t> address = names.first_unnamed_from(from);) {
    const auto next = std::ranges::upper_bound(entries_, *address, {}, &Entry::start);
    if (next != entries_.begin()) {
      // Of several names for one address, take the first, as the kernel's own stack traces do.
      const auto aliases = std::ranges::lower_bound(entries_, next[-1].start, {}, &Entry::start);
      const auto found =
          std::find_if(aliases, next, [](const Entry& each) { return each.is_code; });
      const bool is_last = next == entries_.end();
      if (found != next && (!is_long_lived_ || (!is_last && next->module == found->module))) {
        const uint64_t room = (is_last ? UINT64_MAX : next->start) - found->start;
        names.claim(found->start, found->start + std::min(room, kMaxKernelFunctionBytes),
                    names_.c_str() + found->name);
      }
    }
    if (*address == UINT64_MAX) break;
    from = *address + 1;
  }
  return !entries_.empty();
}

}  // namespace pmuscope
