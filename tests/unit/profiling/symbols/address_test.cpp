#include <fmt/core.h>
#include <gmock/gmock.h>

#include "profiling/symbols/address_names.h"
#include "profiling/symbols/demangle.h"

namespace pmuscope {
namespace {

TEST(Kallsyms, AFunctionEndsAtTheNextSymbol) {
  AddressNames names({0xfff, 0x1010, 0x1100, 0x2008, 0x9004, 0x900000});
  EXPECT_TRUE(name_from_kallsyms(
      "9000 t ext4_read\t[ext4]\n1000 T first\n1008 t $x\n1100 t second\n2000 D data", names));
  EXPECT_EQ(names.name_of(0x1010), "first");
  EXPECT_EQ(names.name_of(0x1100), "second");
  EXPECT_EQ(names.name_of(0x9004), "ext4_read");
  for (const uint64_t address : {0xfffU, 0x2008U, 0x900000U}) EXPECT_EQ(names.name_of(address), "");
  EXPECT_FALSE(name_from_kallsyms("0000000000000000 T hidden", names));
}

TEST(Demangle, ReadsRustInEitherManglingAndStubs) {
  std::vector<std::string> names = {"_ZN5chain5inner17h0123456789abcdefE",
                                    "_RNvCs1234_5chain5inner", "_Znwm@plt"};
  demangle(names);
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
  demangle(names);
  EXPECT_THAT(names, testing::ElementsAre("a::b(int)", "main", bomb, "_Znonsense", "g()", "i"));
}

}  // namespace
}  // namespace pmuscope
