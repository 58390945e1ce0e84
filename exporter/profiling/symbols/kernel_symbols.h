#pragma once

#include <cstdint>
#include <istream>
#include <string>
#include <vector>

#include "profiling/symbols/address_names.h"

namespace pmuscope {

// The kernel's functions, kept for a process that names many samples: listing them takes the kernel
// a tenth of a second. BPF programs come and go, and are left out.
class KernelSymbols {
 public:
  // From the text of /proc/kallsyms.
  explicit KernelSymbols(std::istream& kallsyms);

  // Returns false if the kernel hides its addresses.
  bool name_addresses(AddressNames& names) const;

 private:
  struct Function {
    uint64_t start = 0;
    uint32_t name = 0;  // into names_
    uint16_t module = 0;
    bool is_code = false;
  };

  std::vector<Function> functions_;  // by start
  std::string names_;                // each ends with a zero byte
};

}  // namespace pmuscope
