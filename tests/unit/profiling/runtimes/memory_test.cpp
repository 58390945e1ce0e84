// Reading a process's memory, and knowing whether what was read still holds.

#include <gtest/gtest.h>

#include "made_up_memory.h"
#include "profiling/runtimes/walk.h"
#include "profiling/runtimes/watched.h"

namespace pmuscope {
namespace {

constexpr uint64_t kStart = MadeUpMemory::kStart;

TEST(RemoteMemory, APageServesOnlySamplesFromBeforeItWasRead) {
  MadeUpMemory process;
  process.put(kStart, 7);
  EXPECT_EQ(process.after(50).word(kStart), 7);
  process.put(kStart, 8);
  EXPECT_EQ(process.after(100).word(kStart), 7);
  EXPECT_EQ(process.after(101).word(kStart), 8);
  EXPECT_EQ(process.reads, 2);
}

TEST(RemoteMemory, GivesUtf8AndCutsAnEndlessName) {
  using namespace std::string_view_literals;
  MadeUpMemory process;
  process.put(kStart + 4094, "caf\xe9");
  process.put(kStart + 64, "\xac\x20\x00\xd8"sv);
  RemoteMemory memory = process.after(1);
  EXPECT_EQ(memory.characters(kStart + 4094, 4, 1), "café");
  EXPECT_EQ(memory.characters(kStart + 64, 2, 2), "€\ufffd");
  EXPECT_EQ(memory.characters(kStart + 8192, UINT64_MAX, 4).size(), 1024);
  EXPECT_EQ(memory.c_string(kStart + 4094, 3), "caf");
  EXPECT_THROW(memory.word(8), Unreadable);
  EXPECT_THROW(memory.bytes(kStart, UINT64_MAX), Unreadable);
}

TEST(RemoteMemory, OneSampleHasALimitedNumberOfReads) {
  MadeUpMemory process(8 << 20);
  RemoteMemory memory = process.after(1);
  const auto read_all = [&] {
    for (uint64_t offset = 0; offset < process.content.size(); offset += 4096)
      memory.word(kStart + offset);
  };
  EXPECT_THROW(read_all(), Unreadable);
  EXPECT_EQ(process.reads, 512);
}

TEST(RemoteMemory, OneSampleCannotDecodeTheSamePagesForEver) {
  MadeUpMemory process;
  RemoteMemory memory = process.after(1);
  for (int i = 0; i < 1024; ++i) memory.bytes(kStart, 4096);
  EXPECT_THROW(memory.word(kStart), Unreadable);
  EXPECT_EQ(process.reads, 1);
}

TEST(Watched, IsGoneIfAWitnessHasChangedButNotIfTheProcessHasEnded) {
  MadeUpMemory process;
  Watched stays;
  Watched goes;
  RemoteMemory first = process.after(50);
  stays.witness_word(first, kStart);
  goes.witness_word(first, kStart + 8);
  EXPECT_FALSE(goes.needs_check(100));
  EXPECT_TRUE(goes.needs_check(101));

  process.put(kStart + 8, 1);
  process.now_ns = 200;
  RemoteMemory second = process.after(150);
  Watched::check({&stays, nullptr, &goes, &stays}, 150, second);
  EXPECT_TRUE(goes.is_gone());
  EXPECT_FALSE(stays.is_gone() || stays.needs_check(200));
  EXPECT_EQ(process.reads, 2);

  process.content.clear();
  Watched::check({&stays}, 250, second);
  EXPECT_FALSE(stays.is_gone());
}

// A function is an object whose first word points to the hash of its name.
class CheckedFunctions : public testing::Test {
 protected:
  CheckedFunctions() { process.put(kStart, kStart + 4096); }

  // What the sampler sends for a function whose name has this hash.
  static pmu_script_frame frame_with(uint64_t hash, uint64_t missed = 0) {
    return {.values = {0, kStart}, .check = pmu_hash(0, hash), .missed = missed};
  }

  std::string name_of(const pmu_script_frame& frame, uint64_t hash_now) {
    process.put(kStart + 4096, hash_now);
    RemoteMemory memory = process.after(++process.now_ns);
    const SharedFunction found = functions.find(key_by_address(frame), walk, frame, memory, [&] {
      return ScriptFunction{std::to_string(hash_now)};
    });
    return found ? found->name : "none";
  }

  MadeUpMemory process;
  const pmu_walk walk = with_loads({}, {},
                                   {Load(PMU_TEMPORARY, PMU_FUNCTION, 0).leads_to_check(),
                                    Load(PMU_TEMPORARY, PMU_TEMPORARY, 0).checked()});
  WalkedFunctions functions;
};

TEST_F(CheckedFunctions, OneThatWasReplacedBeforeItWasReadGetsNoName) {
  EXPECT_EQ(name_of(frame_with(1), 2), "none");
  EXPECT_EQ(name_of(frame_with(2), 2), "2");
}

TEST_F(CheckedFunctions, OneThatWasReadInTimeKeepsItsName) {
  EXPECT_EQ(name_of(frame_with(1), 1), "1");
  EXPECT_EQ(name_of(frame_with(1), 2), "1");
}

TEST_F(CheckedFunctions, OneWhoseCheckHasAHoleIsNamedButNotRemembered) {
  EXPECT_EQ(name_of(frame_with(0, /*missed=*/2), 1), "1");
  EXPECT_EQ(name_of(frame_with(0, /*missed=*/2), 2), "2");
}

TEST(NameCache, KeepsWhatIsInUseWithinItsLimit) {
  NameCache<int> cache;
  cache.keep(0, std::make_shared<int>(7), 1000);
  for (uint64_t key = 1; key < 30'000; ++key) {
    cache.keep(key, std::make_shared<int>(), 1000);
    ASSERT_NE(cache.find(0), nullptr);
    ASSERT_LE(NameCacheTotals::bytes, NameCacheTotals::kMaxBytesOfOne);
  }
  EXPECT_EQ(cache.find(1), nullptr);
  EXPECT_NE(cache.find(29'999), nullptr);
}

TEST(NameCache, ManyShareOneLimitAndASmallOneLosesNothing) {
  NameCache<int> small;
  for (uint64_t key = 0; key < 100; ++key) small.keep(key, std::make_shared<int>(), 1000);
  std::array<NameCache<int>, 20> large;
  for (uint64_t key = 0; key < 1000; ++key) {
    for (NameCache<int>& each : large) each.keep(key, std::make_shared<int>(), 10'000);
  }
  EXPECT_LT(NameCacheTotals::bytes, NameCacheTotals::kSharedBytes * 11 / 10);
  EXPECT_NE(small.find(0), nullptr);
}

}  // namespace
}  // namespace pmuscope
