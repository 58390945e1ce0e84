#pragma once

#include <cstdint>
#include <memory>
#include <set>
#include <vector>

#include "profiling/processes/process_table.h"
#include "profiling/runtimes/runtime.h"

namespace pmuscope {

// Names one process's JIT code. It asks the runtimes of the process first, and then those of the
// processes that it was forked from.
class JitSymbolizer {
 public:
  struct Found {
    const JitSymbol* symbol = nullptr;
    std::shared_ptr<CodeFile> code_file;  // as in RuntimeSymbols
    bool is_ambiguous = false;
  };

  // Problems with damaged files are added to `damage`.
  JitSymbolizer(Process& process, const std::set<uint64_t>& addresses,
                const ProcessTable& processes, std::vector<Problem>& damage);

  Found at(uint64_t address, uint64_t time_ns) const;

  Problem why_unnamed() const { return why_unnamed_; }
  Problem why_ambiguous() const;

 private:
  struct Table {
    JitSymbols symbols;
    std::shared_ptr<CodeFile> code_file;
    uint64_t until_ns = UINT64_MAX;  // an ancestor's table holds only up to the fork
  };

  std::vector<Table> tables_;
  Problem why_unnamed_;
};

}  // namespace pmuscope
