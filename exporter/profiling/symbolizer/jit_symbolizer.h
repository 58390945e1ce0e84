#pragma once

#include <cstdint>
#include <set>
#include <vector>

#include "profiling/processes/process_table.h"
#include "profiling/runtimes/runtime.h"

namespace pmuscope {

// Names one process's JIT code. It asks the runtimes of the process first, and then those of the
// processes that it was forked from.
class JitSymbolizer {
 public:
  // Problems with damaged files are added to `damage`.
  JitSymbolizer(Process& process, const std::set<uint64_t>& addresses,
                const ProcessTable& processes, std::vector<Problem>& damage);

  JitSymbols::Found at(uint64_t address, uint64_t time_ns) const;

  Problem why_unnamed() const { return why_unnamed_; }
  Problem why_ambiguous() const;

 private:
  // Each table holds up to a time: an ancestor's table holds only up to the fork.
  std::vector<std::pair<JitSymbols, uint64_t>> tables_;
  Problem why_unnamed_;
};

}  // namespace pmuscope
