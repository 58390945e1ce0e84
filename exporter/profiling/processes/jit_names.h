#pragma once

#include <cstdint>
#include <memory>
#include <set>
#include <vector>

#include "profiling/processes/process_files.h"
#include "profiling/stack/profile.h"
#include "profiling/symbols/jit_symbols.h"

namespace pmuscope {

// Names one process's JIT code from its jitdump file and its perf map, or else from its parents'.
class JitNames {
 public:
  struct Found {
    const JitSymbol* symbol = nullptr;
    std::shared_ptr<CodeFile> dump;  // if the symbol is from one
    bool is_ambiguous = false;
  };

  JitNames(Process& process, const std::set<uint64_t>& addresses, ProcessFiles& files);

  Found at(uint64_t address, uint64_t time_ns) const;

  const Problem& why_unnamed() const { return why_unnamed_; }
  const Problem& why_ambiguous() const { return why_ambiguous_; }
  const std::vector<Problem>& damage() const { return damage_; }

 private:
  struct List {
    JitSymbols symbols;
    std::shared_ptr<CodeFile> dump;
    uint64_t until_ns = UINT64_MAX;  // the fork, for a parent's
  };

  void add_lists(const Process& process, const std::set<uint64_t>& addresses, uint64_t until_ns);

  std::vector<List> lists_;
  Problem why_unnamed_;
  Problem why_ambiguous_;
  std::vector<Problem> damage_;
};

}  // namespace pmuscope
