#include "profiling/processes/jit_names.h"

#include <fmt/core.h>

namespace pmuscope {
namespace {

constexpr uint64_t kMaxJitMapBytes = 128 << 20;
constexpr const char* kNotListed = "does not list their addresses";

}  // namespace

JitNames::JitNames(Process& process, const std::set<uint64_t>& addresses, ProcessFiles& files) {
  uint64_t until_ns = UINT64_MAX;
  Process* each = &process;
  for (int i = 0; each && i < kMaxJitAncestors; ++i, each = each->forked_from.get()) {
    files.look_at_jit_map(*each);
    add_lists(*each, addresses, until_ns);
    until_ns = each->identity.start_ns;
  }
  if (why_unnamed_.cause.empty()) why_unnamed_ = {process.jit_map_path(), process.jit_map_cause};
}

void JitNames::add_lists(const Process& process, const std::set<uint64_t>& addresses,
                         uint64_t until_ns) {
  const auto explain = [&](const std::string& path, const std::string& cause) {
    if (why_unnamed_.cause.empty()) why_unnamed_ = {path, cause};
    if (why_ambiguous_.cause.empty()) {
      why_ambiguous_ = {
          path,
          "lists several functions at their addresses, and cannot tell which was there when; a "
          "jitdump file can, as from node --perf-prof"};
    }
  };
  if (const std::shared_ptr<CodeFile>& dump = process.jit_dump) {
    lists_.push_back({JitSymbols(addresses), dump, until_ns});
    const std::string fault = lists_.back().symbols.read_dump(dump->file);
    if (!fault.empty()) damage_.push_back({dump->path, fault});
    explain(dump->path, fault.empty() ? kNotListed : fault);
  }
  if (!process.jit_map) return;
  if (facts_of(process.jit_map).size > kMaxJitMapBytes) {
    explain(process.jit_map_path(),
            fmt::format("is above the limit of {} MiB", kMaxJitMapBytes >> 20));
    return;
  }
  lists_.push_back({JitSymbols(addresses), nullptr, until_ns});
  lists_.back().symbols.read_map(read_at(process.jit_map, 0, kMaxJitMapBytes),
                                 process.jit_map_growth);
  explain(process.jit_map_path(), kNotListed);
}

JitNames::Found JitNames::at(uint64_t address, uint64_t time_ns) const {
  for (const List& list : lists_) {
    const JitSymbols::Found found = list.symbols.at(address, std::min(time_ns, list.until_ns));
    if (found.symbol || found.is_ambiguous) return {found.symbol, list.dump, found.is_ambiguous};
  }
  return {};
}

}  // namespace pmuscope
