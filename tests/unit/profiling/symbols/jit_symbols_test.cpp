#include "profiling/symbols/jit_symbols.h"

#include <gmock/gmock.h>

#include "profiling/symbols/untrusted_file.h"

namespace pmuscope {
namespace {

std::string jit_name(const JitSymbols& symbols, uint64_t address, uint64_t time_ns = 100) {
  const JitSymbols::Found found = symbols.at(address, time_ns);
  return found.symbol ? found.symbol->name : (found.is_ambiguous ? "ambiguous" : "");
}

std::string dump_words(std::initializer_list<uint64_t> words) {
  return {reinterpret_cast<const char*>(words.begin()), 8 * words.size()};
}

std::string dump_load(uint64_t time_ns, uint64_t address, uint64_t index, char name) {
  return dump_words({uint64_t{62} << 32, time_ns, 0, address, address, 4, index}) + name + '\0' +
         "code";
}

TEST(JitMap, LaterLinesWinAndBadOnesAreSkipped) {
  JitSymbols symbols({0x1004, 0x1024, 0x2000, 0x3000});
  symbols.read_map(
      "\xef\xbb\xbf"
      "1000 40 old code\r\n\nnot a line\n0x0000000000001020 0x10 JS:*hot a.js:1\r\n"
      "1 ffffffffffffffff wraps\n3000 10\n2000 1 " +
          std::string(100'000, 'x'),
      {{1, 1 << 20}});
  EXPECT_EQ(jit_name(symbols, 0x1004), "old code");
  EXPECT_EQ(jit_name(symbols, 0x1024), "JS:*hot a.js:1");
  EXPECT_EQ(jit_name(symbols, 0x2000).size(), 1024U);
  EXPECT_EQ(jit_name(symbols, 0x3000), "");
}

TEST(JitMap, AnAddressHasANameOnceNoLaterLineDisagrees) {
  JitSymbols symbols({0x10, 0x20});
  symbols.read_map("10 4 a\n10 4 b\n10 4 b\n20 4 c\n", {{50, 7}, {200, 14}});
  EXPECT_EQ(jit_name(symbols, 0x10, 100), "ambiguous");
  EXPECT_EQ(jit_name(symbols, 0x10, 200), "b");
  EXPECT_EQ(jit_name(symbols, 0x20, 0), "c");
}

TEST(JitDump, NamesGoByTimeAndFollowMovesUpToDamage) {
  const std::string header = dump_words({0x4a695444, 40, 0, 0, 0});
  const std::string move = dump_words({uint64_t{64} << 32 | 1, 30, 0, 0, 0x10, 0x20, 4, 1});
  const Fd file = file_holding(header + dump_load(10, 0x10, 1, 'a') + move +
                               dump_load(40, 0x10, 2, 'b') + dump_words({0, 0}));
  JitSymbols symbols({0x10, 0x23});
  EXPECT_EQ(symbols.read_dump(file), "is damaged");
  EXPECT_EQ(jit_name(symbols, 0x10, 39), "a");
  EXPECT_EQ(jit_name(symbols, 0x10, 40), "b");
  EXPECT_EQ(jit_name(symbols, 0x23, 40), "a");
  EXPECT_EQ(read_at(file, symbols.at(0x23, 40).symbol->code_offset, 4), "code");
  EXPECT_EQ(JitSymbols({}).read_dump(file_holding("JiTD")), "is not a jitdump file");
}

}  // namespace
}  // namespace pmuscope
