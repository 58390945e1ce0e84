#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "base/fd.h"

namespace pmuscope {

struct JitSymbol {
  std::string name;
  uint64_t start = 0;
  uint64_t size = 0;
  uint64_t since_ns = 0;     // it was there by then
  uint64_t code_offset = 0;  // of its bytes in a jitdump file; 0 if there are none
};

// A perf-PID.map had this size at this time. Its lines have no times of their own.
struct MapGrowth {
  uint64_t time_ns = 0;
  uint64_t size = 0;
};

// What a runtime says that it put at the sampled addresses, over time.
class JitSymbols {
 public:
  struct Found {
    const JitSymbol* symbol = nullptr;
    bool is_ambiguous = false;  // several were there, and nothing tells when
  };

  explicit JitSymbols(const std::set<uint64_t>& addresses);

  // Call one of these two, once. `growth` is in order of time.
  void read_map(std::string_view text, const std::vector<MapGrowth>& growth);
  // Returns what is wrong with it, as a phrase, after taking all that comes before that.
  std::string read_dump(const Fd& file);

  Found at(uint64_t address, uint64_t time_ns) const;

 private:
  struct Version {
    size_t symbol = 0;
    size_t same_name_from = 0;  // the first of the run of versions with its name
  };

  bool wants(uint64_t start, uint64_t size) const;
  void add(JitSymbol symbol);

  bool has_exact_times_ = false;
  size_t room_;
  std::vector<JitSymbol> symbols_;
  std::map<uint64_t, std::vector<Version>> versions_;  // by address, oldest first
};

}  // namespace pmuscope
