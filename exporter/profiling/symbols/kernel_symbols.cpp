#include "profiling/symbols/kernel_symbols.h"

#include <algorithm>
#include <map>

#include "base/text.h"

namespace pmuscope {

KernelSymbols::KernelSymbols(std::istream& kallsyms) {
  std::map<std::string, uint16_t, std::less<>> modules;
  for (std::string line; std::getline(kallsyms, line);) {
    std::string_view rest = line;
    const uint64_t start = parse_integer<uint64_t>(take_word(rest), 16).value_or(0);
    const bool is_code = take_word(rest).find_first_of("tTwW") == 0;
    const std::string_view name = take_word(rest);
    const bool is_mark = name.starts_with('$') || name.starts_with("__pfx_");
    // Data of a module may lie between its functions.
    if (start == 0 || is_mark || rest == "[bpf]" || (!is_code && rest.empty())) continue;
    auto module = modules.find(rest);
    if (module == modules.end()) module = modules.emplace(rest, modules.size()).first;
    const bool names_code = is_code && !name.ends_with("_etext") && name != "_einittext";
    functions_.push_back({start, static_cast<uint32_t>(names_.size()), module->second, names_code});
    if (names_code) names_.append(name).push_back('\0');
  }
  std::ranges::stable_sort(functions_, {}, &Function::start);
  functions_.shrink_to_fit();
  names_.shrink_to_fit();
}

bool KernelSymbols::name_addresses(AddressNames& names) const {
  for (uint64_t from = 0; const std::optional<uint64_t> address = names.first_unnamed_from(from);) {
    const auto next = std::ranges::upper_bound(functions_, *address, {}, &Function::start);
    if (next == functions_.end()) break;
    from = *address + 1;
    if (next == functions_.begin()) continue;
    // The list has no sizes, so nothing tells where a module's last function ends.
    const Function& found = next[-1];
    if (found.is_code && found.module == next->module)
      names.claim(found.start, next->start, names_.c_str() + found.name);
  }
  return !functions_.empty();
}

}  // namespace pmuscope
