#include <fmt/core.h>
#include <gmock/gmock.h>

#include <random>

#include "symbols/address_names.h"
#include "symbols/address_spaces.h"
#include "symbols/demangle.h"

namespace pmuscope {
namespace {

using Kind = MemoryChange::Kind;

MemoryChange map_at(uint64_t time_ns, uint32_t pid, uint64_t start, uint64_t end,
                    std::string path) {
  return {.time_ns = time_ns, .pid = pid, .mapping = {start, end, 0, 0, 0, std::move(path)}};
}

std::string path_at(AddressSpaces& spaces, uint32_t pid, uint64_t address, uint64_t time_ns) {
  const Mapping* mapping = spaces.find(pid, address, time_ns);
  return mapping ? mapping->path : "none";
}

TEST(Maps, KeepsExecutableRangesWithTheirWholePaths) {
  const std::vector<Mapping> mappings = parse_maps(
      "1000-2000 r--p 00000000 fe:01 12     /bin/a\n"
      "2000-3000 r-xp 00001000 fe:01 12     /opt/my  app (deleted)\n"
      "7000-9000 rwxp 00000000 00:00 0 \nrubbish");
  ASSERT_EQ(mappings.size(), 2U);
  EXPECT_EQ(mappings[0].path, "/opt/my  app (deleted)");
  EXPECT_EQ(mappings[0].file_offset, 0x1000U);
  EXPECT_EQ(mappings[0].inode, 12U);
  EXPECT_EQ(mappings[1].end, 0x9000U);
  EXPECT_EQ(mappings[1].path, "");
}

TEST(AddressSpaces, FollowsForkExecAndAReusedPid) {
  AddressSpaces spaces({{Kind::kFork, 60, 2, 9},
                        map_at(40, 2, 100, 200, "child"),
                        {Kind::kExec, 30, 2},
                        map_at(15, 1, 100, 200, "later in parent"),
                        {Kind::kFork, 10, 2, 1}},
                       {{.time_ns = 12, .pid = 1, .mappings = {{100, 200, 0, 0, 0, "shell"}}}});
  EXPECT_EQ(path_at(spaces, 1, 150, 5), "shell");
  EXPECT_EQ(path_at(spaces, 2, 150, 20), "shell");
  EXPECT_EQ(path_at(spaces, 1, 150, 20), "later in parent");
  EXPECT_EQ(path_at(spaces, 2, 150, 35), "none");
  EXPECT_EQ(path_at(spaces, 2, 150, 50), "child");
  EXPECT_EQ(path_at(spaces, 2, 150, 70), "none");
}

TEST(AddressSpaces, ASnapshotSaysNothingOfTheTimeBeforeAnExec) {
  AddressSpaces spaces({{Kind::kExec, 30, 1}},
                       {{.time_ns = 50, .pid = 1, .mappings = {{100, 200, 0, 0, 0, "new"}}}});
  EXPECT_EQ(path_at(spaces, 1, 150, 20), "none");
  EXPECT_EQ(path_at(spaces, 1, 150, 31), "new");
}

TEST(AddressSpaces, CodeCopiedIntoHugePagesStaysItsFiles) {
  AddressSpaces spaces({map_at(1, 1, 100, 400, "/bin/node"), map_at(2, 1, 200, 300, "//anon"),
                        map_at(3, 1, 400, 500, "//anon"), map_at(4, 1, 500, 600, "/lib/other")},
                       {});
  EXPECT_EQ(path_at(spaces, 1, 250, 5), "/bin/node");
  EXPECT_EQ(path_at(spaces, 1, 450, 5), "//anon");
}

TEST(AddressSpaces, TheLatestMappingOfEachAddressHolds) {
  constexpr size_t kSize = 64;
  std::minstd_rand random(1);
  std::vector<MemoryChange> changes;
  for (uint64_t time = 0; time < 100; ++time) {
    const uint64_t start = random() % kSize;
    changes.push_back(map_at(time, 1, start, start + random() % 12, std::to_string(time)));
  }
  AddressSpaces spaces(changes, {});
  std::vector<std::string> expected(kSize + 12, "none");
  for (const MemoryChange& change : changes) {
    for (uint64_t address = 0; address < expected.size(); ++address) {
      if (address >= change.mapping.start && address < change.mapping.end) {
        expected[address] = change.mapping.path;
      }
      ASSERT_EQ(path_at(spaces, 1, address, change.time_ns), expected[address]);
    }
  }
}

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

TEST(JitMap, LaterLinesWinAndBadOnesAreSkipped) {
  AddressNames names({0x1004, 0x1024, 0x2000, 0x3000});
  name_from_jit_map(
      "\xef\xbb\xbf"
      "1000 40 old code\r\n\nnot a line\n0x0000000000001020 0x10 JS:*hot a.js:1\r\n"
      "1 ffffffffffffffff wraps\n3000 10\n2000 1 " +
          std::string(100'000, 'x'),
      names);
  EXPECT_EQ(names.name_of(0x1004), "old code");
  EXPECT_EQ(names.name_of(0x1024), "JS:*hot a.js:1");
  EXPECT_EQ(names.name_of(0x2000).size(), 1024U);
  EXPECT_EQ(names.name_of(0x3000), "");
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
