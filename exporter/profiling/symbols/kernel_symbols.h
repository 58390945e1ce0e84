#pragma once

#include <cstdint>
#include <istream>
#include <string>
#include <vector>

#include "profiling/symbols/symbol_lookup.h"

namespace pmuscope {

// The kernel's functions, in a compact table. The kernel needs a tenth of a second to list them.
class KernelSymbols {
 public:
  // Parses the text of /proc/kallsyms. BPF programs come and go, so a table that `is_long_lived`
  // leaves them out, and names no address at which a later program could lie.
  KernelSymbols(std::istream& kallsyms, bool is_long_lived);

  // Returns false if the kernel hides its addresses.
  bool symbolize(SymbolLookup& names) const;

 private:
  struct Entry {
    uint64_t start = 0;
    uint32_t name = 0;  // an offset into names_
    uint16_t module = 0;
    bool is_code = false;  // otherwise the entry only ends the function before it
  };

  bool is_long_lived_;
  std::vector<Entry> entries_;  // sorted by start
  std::string names_;           // each name ends with a zero byte
};

}  // namespace pmuscope
