#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "profiling/symbols/code_file.h"

namespace pmuscope {

// The cause of a Problem whose subject is a runtime's file of symbols.
constexpr const char* kNotListed = "does not list their addresses";

struct JitSymbol {
  std::string name;
  uint64_t start = 0;
  uint64_t size = 0;
  uint64_t since_ns = 0;                // the function was in place by this time
  std::shared_ptr<CodeFile> code_file;  // null unless a file has a copy of the machine code
  uint64_t code_offset = 0;
};

// The history of the sampled addresses of one process. A runtime reuses its memory, so an address
// can hold different functions at different times.
class JitSymbols {
 public:
  struct Found {
    const JitSymbol* symbol = nullptr;
    bool is_ambiguous = false;  // the address held several functions, at unknown times
  };

  explicit JitSymbols(const std::set<uint64_t>& addresses);

  // Whether the range holds a sampled address. Other symbols need not be added.
  bool wants(uint64_t start, uint64_t size) const;
  // Symbols must be added in order of time.
  void add(JitSymbol symbol);

  Found at(uint64_t address, uint64_t time_ns) const;

  // Whether since_ns is the time of compilation, and not merely a time by which it had happened.
  bool has_exact_times = false;

 private:
  struct Version {
    size_t symbol = 0;
    size_t same_name_from = 0;  // the first of the consecutive versions that have this name
  };

  size_t free_bytes_;
  std::vector<JitSymbol> symbols_;
  std::map<uint64_t, std::vector<Version>> versions_;  // by address, oldest first
};

}  // namespace pmuscope
