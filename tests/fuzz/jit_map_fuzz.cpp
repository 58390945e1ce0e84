// Any perf-PID.map gives names that are parts of its lines, and a later line has the last word.

#include <string>

#include "fuzz/fuzz.h"
#include "symbols/address_names.h"

using namespace pmuscope;
using namespace pmuscope::test;

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::set<uint64_t> addresses = {0, 0x1000, 0x1010, 0x7f0000001000, UINT64_MAX - 1};
  const std::string_view map = as_text(data, size);
  AddressNames names(addresses);
  name_from_jit_map(map, names);
  AddressNames later(addresses);
  name_from_jit_map(std::string(map) + "\n1010 1 compiled again", later);

  for (const uint64_t address : addresses) {
    const std::string_view name = names.name_of(address);
    require(name.size() <= 1024 && name.find('\n') == name.npos && map.find(name) != map.npos);
    require(later.name_of(address) == (address == 0x1010 ? "compiled again" : name));
  }
  return 0;
}
