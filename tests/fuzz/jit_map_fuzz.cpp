// Any perf-PID.map or jitdump file gives names that are parts of it, and a map's later line has the
// last word.

#include <string>

#include "fuzz/fuzz.h"
#include "profiling/jit/jitdump/jitdump.h"
#include "profiling/jit/perf_map/perf_map.h"

using namespace pmuscope;
using namespace pmuscope::test;

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::set<uint64_t> addresses = {0, 0x1000, 0x1010, 0x7f0000001000, UINT64_MAX - 1};
  const std::string_view map = as_text(data, size);
  const std::vector<MapGrowth> growth = {{0, UINT64_MAX}};
  JitSymbols names(addresses);
  read_perf_map(map, growth, names);
  JitSymbols later(addresses);
  read_perf_map(std::string(map) + "\n1010 1 compiled again", growth, later);
  JitSymbols dump(addresses);
  JitDumpCursor cursor;
  read_jitdump(std::make_shared<CodeFile>(CodeFile{.file = file_holding(std::string(map))}), dump,
               cursor);

  for (const uint64_t address : addresses) {
    const auto name_in = [&](const JitSymbols& symbols) {
      const JitSymbol* symbol = symbols.at(address, 1).symbol;
      return symbol ? symbol->name : "";
    };
    const std::string name = name_in(names);
    require(name.size() <= 1024 && name.find('\n') == name.npos && map.find(name) != map.npos);
    require(name_in(later) == (address == 0x1010 ? "compiled again" : name));
    require(name_in(dump).size() <= 1024 && map.find(name_in(dump)) != map.npos);
  }
  return 0;
}
