#include "profiling/jit/jit_symbols.h"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "base/duration.h"
#include "profiling/jit/jitdump/jitdump.h"
#include "profiling/jit/perf_map/perf_map.h"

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

std::shared_ptr<CodeFile> code_file(const std::string& bytes, const char* path = "") {
  return std::make_shared<CodeFile>(CodeFile{path, file_holding(bytes)});
}

TEST(PerfMap, LaterLinesWinAndBadOnesAreSkipped) {
  JitSymbols symbols({0x1004, 0x1024, 0x2000, 0x3000});
  read_perf_map(
      "\xef\xbb\xbf"
      "1000 40 old code\r\n\nnot a line\n0x0000000000001020 0x10 JS:*hot a.js:1\r\n"
      "1 ffffffffffffffff wraps\n3000 10\n2000 1 " +
          std::string(100'000, 'x'),
      {{1, 1 << 20}}, symbols);
  EXPECT_EQ(jit_name(symbols, 0x1004), "old code");
  EXPECT_EQ(jit_name(symbols, 0x1024), "JS:*hot a.js:1");
  EXPECT_EQ(jit_name(symbols, 0x2000).size(), 1024U);
  EXPECT_EQ(jit_name(symbols, 0x3000), "");
}

TEST(PerfMap, AnAddressHasANameOnceNoLaterLineDisagrees) {
  JitSymbols symbols({0x10, 0x20});
  read_perf_map("10 4 a\n10 4 b\n10 4 b\n20 4 c\n", {{50, 7}, {200, 14}}, symbols);
  EXPECT_EQ(jit_name(symbols, 0x10, 100), "ambiguous");
  EXPECT_EQ(jit_name(symbols, 0x10, 200), "b");
  EXPECT_EQ(jit_name(symbols, 0x20, 0), "c");
}

// It counts the bytes that are read, and defers every other large read.
struct SlowMap final : FileContent {
  SlowMap() : FileContent({.written_unix_ns = unix_ns_at(monotonic_ns())}) {}
  FileFacts facts_now() override { return {.size = text.size()}; }
  std::string read(uint64_t offset, uint64_t size) override { return text.substr(offset, size); }
  std::string read_once(uint64_t offset, uint64_t size) override {
    if (++calls % 2 == 1) throw Deferred();
    bytes_read += size;
    return read(offset, size);
  }

  std::string text;
  uint64_t calls = 0;
  uint64_t bytes_read = 0;
};

TEST(PerfMap, ALargeMapIsReadInFullOnlyOnceOrAfterARewrite) {
  const auto map = std::make_shared<SlowMap>();
  const auto write = [&](const char* prefix) {
    map->text = "10 4 " + std::string(200'000, '1') + "\n";
    for (int i = 1; i <= 100'000; ++i)
      map->text += fmt::format("{:x} 40 {}{}\n", i * 64, prefix, i);
  };
  const std::unique_ptr<JitListing> runtime = find_perf_map(nullptr);
  const auto name_at = [&](uint64_t address) {
    runtime->refresh({.open_perf_map = [&] { return OpenedFile{map}; }});
    for (map->bytes_read = 0;;) {
      try {
        return jit_name(runtime->read_symbols({address}).table.value(), address, UINT64_MAX);
      } catch (const Deferred&) {
      }
    }
  };
  write("f");
  EXPECT_EQ(name_at(64 * 50'000), "f50000");
  EXPECT_GT(map->bytes_read, map->text.size());
  EXPECT_EQ(name_at(64 * 7'000 + 1), "f7000");
  EXPECT_LE(map->bytes_read, 2 * FileContent::kReadOnceBytes);
  map->text += "a00000 40 later\n";
  EXPECT_EQ(name_at(0xa00000), "later");
  EXPECT_LE(map->bytes_read, 2 * FileContent::kReadOnceBytes);
  write("another");
  EXPECT_EQ(name_at(64 * 7'000), "another7000");
}

TEST(JitDump, NamesGoByTimeAndFollowMovesUpToDamage) {
  const std::string header = dump_words({0x4a695444, 40, 0, 0, 0});
  const std::string move = dump_words({uint64_t{64} << 32 | 1, 30, 0, 0, 0x10, 0x20, 4, 1});
  const auto file = code_file(header + dump_load(10, 0x10, 1, 'a') + move +
                              dump_load(40, 0x10, 2, 'b') + dump_words({0, 0}));
  JitSymbols symbols({0x10, 0x23});
  JitDumpCursor cursor;
  EXPECT_EQ(read_jitdump(file, symbols, cursor), "is damaged");
  EXPECT_EQ(jit_name(symbols, 0x10, 39), "a");
  EXPECT_EQ(jit_name(symbols, 0x10, 40), "b");
  EXPECT_EQ(jit_name(symbols, 0x23, 40), "a");
  EXPECT_EQ(read_at(file->file, symbols.at(0x23, 40).symbol->code_offset, 4), "code");
  EXPECT_EQ(read_jitdump(code_file("JiTD"), symbols, cursor), "is not a jitdump file");
}

TEST(JitListings, AJitdumpIsFoundByItsNameAndComesBeforeThePerfMap) {
  const auto dump_at = [](const char* path, char name) {
    const std::string bytes = dump_words({0x4a695444, 40, 0, 0, 0}) + dump_load(10, 0x10, 1, name);
    return code_file(bytes, path);
  };
  JitListings listings;
  listings.refresh({.identity = {.pid = 70, .own_pid = 7}});
  listings.find_in(dump_at("/app/jit-6.dump", 'a'));
  listings.find_in(dump_at("/app/jit-7.dump", 'b'));
  listings.find_in(dump_at("/app/jit-7/other.dump", 'c'));

  const std::vector<ListedSymbols> found = listings.read_symbols({0x10});
  ASSERT_EQ(found.size(), 2U);
  EXPECT_EQ(jit_name(found[0].table.value(), 0x10), "b");
  EXPECT_FALSE(found[1].table);
  EXPECT_EQ(found[1].why_unnamed.subject, "/tmp/perf-7.map");
  EXPECT_LT(listings.generation(0), listings.generation(1'000'000'000));
}

}  // namespace
}  // namespace pmuscope
