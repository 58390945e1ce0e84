#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "profiling/store/answers.h"
#include "stores.h"

namespace pmuscope {
namespace {

using std::chrono::hours;
using testing::ElementsAre;
using testing::HasSubstr;

TEST(StackStore, SelectsByTimeAndOwner) {
  StackStore store(store_options(hours(1), 1 << 20), kEpoch);
  for (uint32_t second = 0; second < 1000; ++second) {
    add_second(store, {.cgroup = "/a/b", .workload = "web", .revision = second < 400 ? "1" : "2"},
               "app;f", 1, second);
    add_second(store, {.cgroup = "/ab"}, "app;f", 10'000, second);
  }
  const StackSelection all{.from = kEpoch, .to = kEpoch + 1000};
  EXPECT_EQ(weight_of(store.select(all)), 10'001'000);
  EXPECT_EQ(weight_of(store.select({.from = kEpoch + 290, .to = kEpoch + 310, .cgroup = "/a"})),
            20);
  EXPECT_EQ(weight_of(store.select({0, all.from, all.to, {}, "web", {}, "2"})), 600);
  EXPECT_EQ(weight_of(store.select({1, all.from, all.to})), 0);
}

TEST(StackStore, IsFlatOnceTheRetentionIsFull) {
  StackStore store(store_options(std::chrono::minutes(2), 1 << 30), kEpoch);
  size_t early = 0;
  for (uint32_t second = 0; second < 3000; ++second) {
    const std::string name = std::to_string(10'000 + second);
    add_second(store, {.cgroup = "/" + name}, "app;f" + name, 1, second);
    if (second == 299) early = store.bytes();
  }
  EXPECT_LT(store.bytes(), early * 1.05);  // other digits compress a little differently
  EXPECT_EQ(weight_of(select_between(store, 2880, 3000)), 120);
}

TEST(StackStore, WhenMemoryIsFarTooShortTheOldestGoAndItSaysHowFarBackItReaches) {
  StackStore store(store_options(hours(1), 60'000), kEpoch);
  for (uint32_t second = 0; second < 3000; ++second) {
    add_endless_stacks(store, {.cgroup = "/a"}, 1, second);
    ASSERT_LE(store.bytes(), 60'000);
  }
  const int64_t since = static_cast<int64_t>(store.kept_since()) - kEpoch;
  EXPECT_GT(since, 0);
  EXPECT_LT(since, 2900);
  EXPECT_EQ(weight_of(select_between(store, since, 3000)), 10 * (3000 - since));
}

TEST(StackStore, ALargeSelectionIsThinnedAndKeepsItsWeight) {
  StackStore store(store_options(hours(1), 1 << 30), kEpoch);
  Profile batch;
  for (int i = 0; i < 300; ++i) add_stack(batch, "app;f" + std::to_string(i), 1000 + i);
  for (int cgroup = 0; cgroup < 100; ++cgroup)
    store.add({.cgroup = "/" + std::to_string(cgroup)}, batch, kEpoch);
  const SelectedStacks found = select_between(store, 0, 1);
  EXPECT_EQ(found.profile.samples.size(), StackSelector::kMostSelected);
  EXPECT_EQ(weight_of(found), 100 * batch.total().weight);
  EXPECT_EQ(found.profile.total().count, 100 * batch.total().count);
  EXPECT_THAT(found.notes, ElementsAre(HasSubstr("thinned")));
}

TEST(StackStore, ALateSampleIsFoundAtItsOwnTime) {
  StackStore store(store_options(hours(1), 1 << 20), kEpoch);
  for (uint32_t second = 0; second < 400; ++second) {
    store.step(kEpoch + second);
    Profile batch;
    if (second >= 50) add_stack(batch, "app;f", second - 50, second - 50);
    store.add({.cgroup = "/a"}, batch, kEpoch + second);
  }
  for (const int second : {1, 39, 40, 99, 100, 349})
    EXPECT_EQ(weight_of(select_between(store, second, second + 1)), second);
}

TEST(StackStore, AClockThatIsSetBackLosesNothingAndOneThatIsSetAheadLeavesAGap) {
  StackStore store(store_options(hours(1), 1 << 20), kEpoch);
  for (const uint32_t first : {0, 0, 1000}) {
    for (uint32_t second = first; second < first + 200; ++second)
      add_second(store, {.cgroup = "/a"}, "app;f", 1, second);
  }
  EXPECT_EQ(weight_of(select_between(store, 0, 1200)), 600);
  EXPECT_THAT(select_between(store, 500, 600).notes,
              ElementsAre(testing::MatchesRegex(".*missing for 100 s.*was not running.*")));
}

ProfileQuery query_of(const std::map<std::string, std::string>& parameters) {
  return parse_profile_query(parameters,
                             {{{"page-faults", "page_faults"}, {"task-clock", "cpu_seconds", true}},
                              kEpoch + 1000.0,
                              kEpoch});
}

TEST(ProfileQuery, AWindowIsCutToWhatIsKept) {
  const ProfileQuery query =
      query_of({{"from", "5"}, {"to", std::to_string(kEpoch + 1030)}, {"revision", ""}});
  EXPECT_EQ(query.selection.from, kEpoch);
  EXPECT_EQ(query.selection.to, kEpoch + 1000);
  EXPECT_EQ(query.selection.event, 1);
  EXPECT_FALSE(query.selection.revision);
  EXPECT_THAT(query.notes.at(0), HasSubstr("kept only from 2023-11-14 22:13:20 UTC"));
}

TEST(ProfileQuery, AMistakeIsNamed) {
  const std::vector<std::pair<std::map<std::string, std::string>, std::string>> cases = {
      {{{"worklod", "a"}}, "did you mean 'workload'"},
      {{{"from", "1700000000000"}}, "seconds since 1970"},
      {{{"from", "nan"}}, "not a number"},
      {{{"seconds", "301"}}, "from 1 to 300"},
      {{{"seconds", "5"}, {"from", "1"}}, "or from and to"},
      {{{"base_from", "1"}}, "both base_from and base_to"},
      {{{"base_from", "1"}, {"base_to", "2"}}, "a later base_to"},
      {{{"base_revision", "1"}}, "give the revision"}};
  for (const auto& each : cases) {
    EXPECT_THAT([&] { query_of(each.first); },
                testing::ThrowsMessage<Refusal>(HasSubstr(each.second)));
  }
}

TEST(Answers, RevisionsAreComparedForOneCgroupEach) {
  StackStore store(store_options(hours(1), 1 << 20), kEpoch);
  for (uint32_t second = 0; second < 600; ++second) {
    for (const char* path : {"/old1", "/old2", "/old3"})
      add_second(store, {.cgroup = path, .revision = "1"}, "app;f", 100, second);
    if (second >= 500) add_second(store, {.cgroup = "/new", .revision = "2"}, "app;g", 300, second);
  }
  const ProfileQuery query =
      query_of({{"event", "Page-Faults"}, {"revision", "2"}, {"base_revision", "1"}});
  const std::string page = result_to_flame_graph(
      {query, store.select(query.selection), store.select(query.base.value_or(StackSelection()))});
  EXPECT_THAT(page, HasSubstr("g rose from 0 to 300 a second.\",\"f fell from 100 to 0 a second."));
}

TEST(Answers, SayThatNothingRanOnlyIfNothingIsMissing) {
  StackStore store(store_options(hours(1), 1 << 20), kEpoch);
  for (uint32_t second = 0; second < 1000; ++second) {
    if (second == 520) store.add_gap({kEpoch + 500, kEpoch + 520, GapCause::kSymbolizerDown});
    store.step(kEpoch + second);
  }
  const auto page = [&](int from, int to) {
    const ProfileQuery query =
        query_of({{"from", std::to_string(kEpoch + from)}, {"to", std::to_string(kEpoch + to)}});
    return result_to_flame_graph({query, store.select(query.selection)});
  };
  const auto nothing_ran = HasSubstr("nothing of that name ran");
  EXPECT_THAT(page(400, 465), nothing_ran);
  EXPECT_THAT(page(520, 600), nothing_ran);
  EXPECT_THAT(page(505, 600),
              AllOf(Not(nothing_ran),
                    HasSubstr("Samples are missing for 15 s between 2023-11-14 22:21:45 UTC and "
                              "2023-11-14 22:22:00 UTC: the symbolizer was down.")));
  EXPECT_THAT(page(480, 490), AllOf(Not(nothing_ran), HasSubstr("Samples may be missing")));
}

TEST(Answers, KeepTheRanksOfScriptsAndTheNoteOnARuntimeThatWasNotRead) {
  const std::vector<FunctionKey> functions = {
      {"loads", "json.py", FrameKind::kScript, Ownership::kStandardLibrary},
      {"route", "flask.py", FrameKind::kScript, Ownership::kPackage},
      {"main", "shop.py", FrameKind::kScript, Ownership::kOwn},
      {"[Ruby 9 is not supported]", "use Ruby 3", FrameKind::kUnreadRuntime}};
  Profile batch{
      .samples = {{.count = 1, .weight = 1, .frames = {0, 1, 2, 3}, .slot = {0, kEpoch}}}};
  FunctionAdder adder(batch);
  for (const FunctionKey& function : functions) adder.add(function);
  StackStore store(store_options(hours(1), 1 << 20), kEpoch);
  store.add({"/a"}, batch, kEpoch);
  for (uint32_t second = 0; second < 1000; ++second) store.step(kEpoch + second);

  const SelectedStacks found = select_between(store, 0, 1000);
  std::vector<FunctionKey> kept;
  for (const uint32_t frame : found.profile.samples.at(0).frames)
    kept.push_back(function_at(found.profile, frame));
  EXPECT_EQ(kept, functions);
  EXPECT_THAT(result_to_flame_graph({query_of({}), found}),
              HasSubstr("only native frames, because Ruby 9 is not supported; use Ruby 3."));
}

TEST(Answers, ARenamedProgramLinesUpWithItsBase) {
  const auto stacks_of = [](const std::string& program, uint64_t weight) {
    SelectedStacks found{.owner_seconds = 1};
    const uint32_t frame =
        FunctionAdder(found.profile).add({"f", program, FrameKind::kNative, Ownership::kOwn});
    found.profile.samples = {{.comm = program, .count = 1, .weight = weight, .frames = {frame}}};
    return found;
  };
  const std::string page =
      result_to_flame_graph({query_of({{"revision", "2"}, {"base_revision", "1"}}),
                             stacks_of("shop-2", 30), stacks_of("shop-1", 20)});
  // Each node is its label, depth, weight, count and base weight.
  EXPECT_THAT(page, HasSubstr(R"("nodes":[0,0,30,1,20,1,1,30,1,20])"));
}

}  // namespace
}  // namespace pmuscope
