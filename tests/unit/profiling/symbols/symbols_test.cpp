#include <fmt/core.h>
#include <gmock/gmock.h>

#include <sstream>

#include "profiling/symbols/demangle.h"
#include "profiling/symbols/kernel_symbols.h"

namespace pmuscope {
namespace {

bool symbolize_from(const std::string& kallsyms, SymbolLookup& names) {
  std::istringstream text(kallsyms);
  return KernelSymbols(text, false).symbolize(names);
}

TEST(KernelSymbols, ALongLivedTableNamesNoAddressThatABpfProgramCouldTake) {
  std::istringstream list(
      "1000 T first\n1100 t __pfx_second\n1110 T second\n1200 T _etext\n3000 t in_module\t[m]\n"
      "3100 t last\t[m]\n3200 t bpf_prog\t[bpf]\n4000 t other\t[n]\n");
  SymbolLookup names({0x1005, 0x1115, 0x2000, 0x3005, 0x3205});
  EXPECT_TRUE(KernelSymbols(list, true).symbolize(names));
  EXPECT_EQ(names.name_of(0x1005), "first");
  EXPECT_EQ(names.name_of(0x1115), "second");
  EXPECT_EQ(names.name_of(0x2000), "");
  EXPECT_EQ(names.name_of(0x3005), "in_module");
  EXPECT_EQ(names.name_of(0x3205), "");
}

TEST(KernelSymbols, AFreshTableHasBpfProgramsAndTakesTheFirstOfTwoAliases) {
  SymbolLookup names({0x1005, 0x3205, UINT64_MAX});
  EXPECT_TRUE(symbolize_from("1000 T first\n1000 T alias\n3200 t bpf_prog\t[bpf]\n", names));
  EXPECT_EQ(names.name_of(0x1005), "first");
  EXPECT_EQ(names.name_of(0x3205), "bpf_prog");
  EXPECT_EQ(names.name_of(UINT64_MAX), "");
}

TEST(KernelSymbols, AFunctionEndsAtTheNextSymbol) {
  SymbolLookup names({0xfff, 0x1010, 0x1100, 0x2008, 0x9004, 0x900000});
  EXPECT_TRUE(symbolize_from(
      "9000 t ext4_read\t[ext4]\n1000 T first\n1008 t $x\n1100 t second\n2000 D data", names));
  EXPECT_EQ(names.name_of(0x1010), "first");
  EXPECT_EQ(names.name_of(0x1100), "second");
  EXPECT_EQ(names.name_of(0x9004), "ext4_read");
  for (const uint64_t address : {0xfffU, 0x2008U, 0x900000U}) EXPECT_EQ(names.name_of(address), "");
  EXPECT_FALSE(symbolize_from("0000000000000000 T hidden", names));
}

TEST(Demangle, ReadsRustInEitherManglingAndStubs) {
  std::vector<std::string> names = {"_ZN5chain5inner17h0123456789abcdefE",
                                    "_RNvCs1234_5chain5inner", "_Znwm@plt"};
  Demangler().demangle(names);
  EXPECT_THAT(names, testing::ElementsAre("chain::inner", "chain::inner",
                                          "operator new(unsigned long)@plt"));
}

TEST(Demangle, GoesOnAfterANameThatWouldFillTheMemory) {
  // Each parameter is a template of twice the one before.
  std::string bomb = "_Z1f1AIiiE";
  for (const char previous : std::string_view("0123456789ABCDEFGHIJKLMNOPQRSTUVWXY")) {
    bomb += fmt::format("S_IS{0}_S{0}_E", previous);
  }
  std::vector<std::string> names = {"_ZN1a1bEi", "main", bomb, "_Znonsense", "_Z1gv", "i"};
  Demangler().demangle(names);
  EXPECT_THAT(names, testing::ElementsAre("a::b(int)", "main", bomb, "_Znonsense", "g()", "i"));
}

}  // namespace
}  // namespace pmuscope
