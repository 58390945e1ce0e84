#pragma once

#include <cstdint>
#include <set>
#include <vector>

#include "profiling/processes/process_files.h"

namespace pmuscope {

// Names one process's JIT code. It asks the listings of the process first, and then those of the
// processes that it was forked from.
class JitSymbolizer {
 public:
  // It may throw Deferred.
  JitSymbolizer(Process& process, const std::set<uint64_t>& addresses, ProcessFiles& files) {
    uint64_t until_ns = UINT64_MAX;
    Process* each = &process;
    for (int i = 0; each && i < kMaxJitAncestors; ++i, each = each->forked_from.get()) {
      files.refresh_listings(*each);
      for (ListedSymbols& found : each->listings.read_symbols(addresses)) {
        // The first table explains a missing name. Without any table, the first listing does.
        if (tables_.empty() && (found.table || why_unnamed_.cause.empty()))
          why_unnamed_ = found.why_unnamed;
        if (found.is_damaged) damage_.push_back(found.why_unnamed);
        if (found.table) tables_.emplace_back(std::move(*found.table), until_ns);
      }
      until_ns = each->identity.start_ns;
    }
  }

  JitSymbols::Found at(uint64_t address, uint64_t time_ns) const {
    for (const auto& [table, until_ns] : tables_) {
      const JitSymbols::Found found = table.at(address, std::min(time_ns, until_ns));
      if (found.symbol || found.is_ambiguous) return found;
    }
    return {};
  }

  const std::vector<Problem>& damage() const { return damage_; }
  Problem why_unnamed() const { return why_unnamed_; }

  Problem why_ambiguous() const {
    return {why_unnamed_.subject,
            "lists several functions at their addresses, and cannot tell which was there when; a "
            "jitdump file can, as from node --perf-prof"};
  }

 private:
  // Each table holds up to a time: an ancestor's table holds only up to the fork.
  std::vector<std::pair<JitSymbols, uint64_t>> tables_;
  Problem why_unnamed_;
  std::vector<Problem> damage_;
};

}  // namespace pmuscope
