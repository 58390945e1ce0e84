#include "profile/hotspots.h"

#include <gmock/gmock.h>

namespace pmuscope {
namespace {

using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

// Two processes with JIT code of one name, and a stripped library.
Profile small_profile() {
  return {
      .event = "cycles",
      .sources = {{"JIT code"}, {"JIT code"}, {"libz.so", "/lib/libz.so", "", "it is stripped"}},
      .functions = {{"loop", 0}, {"loop", 1}, {"", 2}},
      .samples = {{7, "java", 100, 400, {{0, 0x1000}, {2, 0x50}}},
                  {7, "java", 100, 200, {{0, 0x1040}}},
                  {7, "java", 100, 100, {{0, 0x1081}}},
                  {8, "java", 100, 50, {{1, 0x1000}}},
                  {8, "java", 100, 250, {{2, 0x50}}}}};
}

TEST(HotReport, SharesGoByEventsAtTheInnermostFrame) {
  const HotReport report = summarize(small_profile());
  EXPECT_EQ(report.samples, 500U);
  ASSERT_EQ(report.functions.size(), 2U);
  EXPECT_EQ(report.functions[0].name, "loop");
  EXPECT_DOUBLE_EQ(report.functions[0].share, 0.75);
  ASSERT_EQ(report.sources.size(), 2U);
  EXPECT_EQ(report.sources[1].name, "libz.so");
  EXPECT_DOUBLE_EQ(report.sources[1].share, 0.25);
  EXPECT_EQ(report.processes.at(0).pid, 7U);
  EXPECT_DOUBLE_EQ(report.processes[0].share, 0.7);
  EXPECT_THAT(report.notes, ElementsAre("25.00% of the samples have no name: it is stripped."));
}

TEST(HotReport, ARegionEndsAtAGapAndAtAnotherProcess) {
  EXPECT_EQ(summarize(small_profile()).regions.size(), 4U);
  EXPECT_THAT(format_hot_tables(small_profile(), 1),
              ContainsRegex("60.00% +200 +0x1000-0x1040 +65 +JIT code +loop\n +40.00% +in 3 more"));
}

TEST(HotReport, SaysWhatWasLostAndWhenThereIsNothing) {
  const Profile profile{.losses = {.samples = 1200, .stacks = 3, .memory_changes = 4}};
  EXPECT_THAT(summarize(profile).notes,
              ElementsAre(HasSubstr("1,200 samples were lost"), HasSubstr("3 samples lost their"),
                          HasSubstr("4 forks"), HasSubstr("No samples")));
  EXPECT_THAT(profile_to_json(profile), HasSubstr("\"lost_samples\": 1200"));
  EXPECT_THAT(profile_to_json(profile), HasSubstr("\"functions\": []"));
}

TEST(HotReport, StrangersTextStaysText) {
  const std::string name = "a\x1b[2J\xc2\x9b\xff";
  Profile profile = small_profile();
  profile.target = profile.functions[0].name = profile.samples[0].comm = name;
  profile.sources[2] = {name, name, "", name};
  for (const std::string& text : {format_hot_tables(profile, 10), profile_to_json(profile)}) {
    EXPECT_THAT(text, HasSubstr("[2J"));
    for (const char* bytes : {"\x1b", "\x9b", "\xff"}) EXPECT_THAT(text, Not(HasSubstr(bytes)));
  }
}

}  // namespace
}  // namespace pmuscope
