#include <fmt/core.h>
#include <gmock/gmock.h>

#include "base/error.h"
#include "cli/diff/diff_table.h"
#include "cli/diff/thresholds.h"
#include "cli/results/figures.h"
#include "unit/cli/results/saved.h"

namespace pmuscope {
namespace {

using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::ThrowsMessage;

Comparison compare_written(const std::string& a, const std::string& b) {
  return compare_results({{"a", written(a)}, {"b", written(b)}});
}

std::string faults(double value, double stddev = 0) {
  return fmt::format(R"("events": {{"page_faults": {{"value": {}, "stddev": {}}}}})", value,
                     stddev);
}

Change change_in_faults(const std::string& a, const std::string& b) {
  return compare_written(a, b).find("page_faults")->values[1].change;
}

TEST(Comparison, DerivesThePublishedFiguresOfTwoLocks) {
  const std::string table = format_diff_table(compare_saved({"lock-1", "lock-2"}));
  for (const char* row :
       {"GHz +3.946 +3.491", "IPC +0.55 +0.49", "branch misses +1.01% +1.93%",
        "L1-dcache misses +6.06% +15.07%", "LLC misses +1.96% +0.87%",
        "iTLB-load-misses per 1,000 instructions +0.0091 +0.154 +16.9x",
        "iTLB misses over iTLB-loads +7.93% +5.84%", "switches per CPU-second +10,175 +212,158",
        "cpu-migrations +69 +5,269,662 +76,372x +\\*\\*\n",
        "page-faults +3,990 +3,977 +0.997x\n"}) {
    EXPECT_THAT(table, ContainsRegex(row));
  }
  for (const std::string event :
       {"stalled-cycles-frontend", "stalled-cycles-backend", "L1-icache-loads",
        "L1-dcache-prefetches", "L1-dcache-prefetch-misses"}) {
    EXPECT_THAT(table, ContainsRegex(event + " +not counted +not counted\n"));
  }
}

TEST(Comparison, DoubtsAZeroThatNoLongRunCouldHave) {
  const std::string members =
      R"("events": {"cycles": {"value": 1e11}, "l1_icache_loads": {"value": 0, "coverage": 1}})";
  EXPECT_THAT(format_diff_table(compare_written(members, members)),
              ContainsRegex("l1_icache_loads +0 +0 .*not counted"));
}

TEST(Comparison, RanksByCostPerOperationAndNotByIpc) {
  EXPECT_THAT(
      format_diff_table(compare_saved({"java8-no-unrolling", "java17-no-unrolling", "java17"})),
      ContainsRegex("1\\.  java17 +1.00x +15.048 +53.942 +203.266 +3.77\n"
                    " +2\\.  java8-no-unrolling +1.77x +26.566 +94.507 +367.340 +3.89\n"
                    " +3\\.  java17-no-unrolling +2.35x +35.436 +126.827 +454.791 +3.59\n"));
}

TEST(Comparison, DividesByEachResultsOwnOperations) {
  const Comparison comparison =
      compare_written(R"("ops": 10, )" + faults(1000), R"("ops": 40, )" + faults(2000));
  EXPECT_EQ(comparison.find("page_faults")->values[1].ratio, 0.5);
}

TEST(Comparison, MarksOnlyWhatIsBeyondChance) {
  EXPECT_EQ(change_in_faults(faults(1000, 10), faults(1200, 10)), Change::kLargest);
  EXPECT_EQ(change_in_faults(faults(1000), faults(500)), Change::kLargest);
  EXPECT_EQ(change_in_faults(faults(0), faults(500)), Change::kLargest);
  EXPECT_EQ(change_in_faults(faults(1000, 150), faults(1200, 100)), Change::kWithinSpread);
  EXPECT_EQ(change_in_faults(faults(1000), faults(1020)), Change::kNone);
  EXPECT_EQ(change_in_faults(faults(1), faults(3)), Change::kNone);
  EXPECT_EQ(change_in_faults(faults(0), faults(0)), Change::kNone);
}

TEST(Comparison, SeesARatioDoubleUnderALoadThatVaries) {
  const auto measured = [](double misses_per_instruction) {
    std::vector<StatResult> runs;
    for (const double load : {0.75e6, 1e6, 1.25e6}) {
      runs.push_back(
          {.events = {{.stem = "instructions", .count = Measure{load}},
                      {.stem = "itlb_walks", .count = Measure{load * misses_per_instruction}}}});
    }
    return result_from_text(result_to_json(summarize_runs(runs)), "saved");
  };
  const Comparison comparison = compare_results({{"a", measured(0.001)}, {"b", measured(0.002)}});
  const ComparedValue rate = comparison.find("itlb_walks_per_1000_instructions")->values[1];
  EXPECT_DOUBLE_EQ(*rate.ratio, 2);
  EXPECT_NEAR(*rate.measure->stddev, 0, 1e-9);
  EXPECT_EQ(rate.change, Change::kLargest);
}

TEST(Comparison, InMarkdownANameStaysText) {
  const Comparison comparison = compare_results(
      {{"a|b", written(faults(1000))}, {"<img src=x> @all [a](b)", written(faults(2000))}});
  EXPECT_EQ(format_diff_markdown(comparison, {"`x`\n# y"}), R"(- \`x\`?\# y

|  | Result |
|:--|:--|
| A | a\|b |
| B | \<img src=x\> \@&#8203;all \[a\](b) |

| Counts | A | B | B/A |  |
|:--|--:|--:|--:|:--|
| page\_faults | 1,000 | 2,000 | 2.00x | \*\* |

\* changed by 5% or more, and by more than any spread   \*\* the largest changes
)");
}

TEST(Comparison, WarnsOfWhatMakesResultsDiffer) {
  const std::string a =
      R"("cpu_model": "GenuineIntel-6-55", "ops": 5,
         "events": {"itlb_walks": {"value": 1, "encoding": "cpu:0x0e85"}})";
  const std::string b =
      R"("cpu_model": "GenuineIntel-6-8F", "interrupted": true,
         "events": {"itlb_walks": {"value": 1, "encoding": "cpu:0x0e11", "coverage": 0.1}})";
  EXPECT_THAT(compare_written(a, b).warnings,
              ElementsAre(HasSubstr("CPU models differ"), HasSubstr("encodings of itlb_walks"),
                          HasSubstr("--ops"), HasSubstr("interrupted"), HasSubstr("only 10.0%")));
  EXPECT_THAT(compare_written(a, a).warnings, IsEmpty());
}

TEST(Thresholds, FailAboveTheRatioAndNotAtIt) {
  const std::vector<Threshold> thresholds = parse_thresholds("Page-Faults:1.1");
  EXPECT_THAT(exceeded_thresholds(compare_written(faults(1000), faults(1100)), thresholds),
              IsEmpty());
  EXPECT_THAT(exceeded_thresholds(compare_written(faults(0), faults(0)), thresholds), IsEmpty());
  EXPECT_THAT(exceeded_thresholds(compare_written(faults(1000), faults(1101)), thresholds),
              ElementsAre(HasSubstr("page_faults in b is 1.1010 times")));
  EXPECT_EQ(exceeded_thresholds(compare_written(faults(0), faults(1)), thresholds).size(), 1U);
  EXPECT_THAT(exceeded_thresholds(
                  compare_saved({"lock-1", "lock-2"}),
                  parse_thresholds("task-clock:3,itlb_load_misses_per_1000_instructions:2")),
              ElementsAre(HasSubstr("itlb_load_misses_per_1000_instructions")));
}

TEST(Thresholds, NeverPassARunThatEndedEarly) {
  const std::vector<Threshold> thresholds = parse_thresholds("page-faults:1.1");
  const std::string failed = R"("exit_status": 139, )" + faults(10);
  EXPECT_THAT([&] { exceeded_thresholds(compare_written(faults(1000), failed), thresholds); },
              ThrowsMessage<UsageError>(HasSubstr("139 in b")));
  const std::string cut = R"("interrupted": true, )" + faults(10);
  EXPECT_THAT([&] { exceeded_thresholds(compare_written(faults(1000), cut), thresholds); },
              ThrowsMessage<UsageError>(HasSubstr("b is from an interrupted run")));
  EXPECT_THAT([&] { exceeded_thresholds(compare_written(failed, failed), thresholds); },
              ThrowsMessage<UsageError>(HasSubstr("139 in a")));
}

TEST(Thresholds, DoNotCompareTotalsWithCountsPerOperation) {
  const Comparison mixed = compare_written(R"("ops": 30, )" + faults(1000), faults(1000));
  EXPECT_THAT([&] { exceeded_thresholds(mixed, parse_thresholds("page-faults:1.1")); },
              ThrowsMessage<UsageError>(HasSubstr("only one of a and b was made with --ops")));
}

TEST(Thresholds, CompareTimedRunsOfUnequalLengthByTheirRates) {
  const auto run = [](const char* kind, int seconds, int count) {
    return fmt::format(R"({}, "elapsed_seconds": {{"value": {}}}, {})", kind, seconds,
                       faults(count));
  };
  const auto failures = [](const std::string& a, const std::string& b) {
    return exceeded_thresholds(compare_written(a, b), parse_thresholds("page-faults:1.1")).size();
  };
  // The first release did not save "watched", so the target alone must imply a timed run.
  for (const char* timed : {R"("watched": true)", R"("target": "pid 7")"}) {
    EXPECT_EQ(failures(run(timed, 1, 1000), run(timed, 3, 3000)), 0U);
    EXPECT_EQ(failures(run(timed, 3, 3000), run(timed, 1, 2000)), 1U);
    EXPECT_THAT(format_diff_table(compare_written(run(timed, 1, 1000), run(timed, 3, 3000))),
                ContainsRegex("b +3.00 s.*Per second.*page_faults +1,000.00 +1,000.00"));
  }
  const char* to_its_end = R"("target": "pid 7", "watched": false)";
  EXPECT_EQ(failures(run(to_its_end, 1, 1000), run(to_its_end, 3, 3000)), 1U);
}

TEST(Thresholds, CanAskThatAChangeExceedTheSpread) {
  const auto failures = [](const std::string& a, const std::string& b) {
    return exceeded_thresholds(compare_written(a, b), parse_thresholds("page-faults:1.01"), true)
        .size();
  };
  EXPECT_EQ(failures(faults(1000, 100), faults(1200, 100)), 0U);
  EXPECT_EQ(failures(faults(1000, 5), faults(1020, 5)), 1U);
  EXPECT_THAT([&] { failures(faults(1000, 5), R"("events": {"page_faults": {"value": 9}})"); },
              ThrowsMessage<UsageError>(HasSubstr("has no spread in b")));
}

TEST(Thresholds, NeverPassWhatWasNotMeasured) {
  const Comparison locks = compare_saved({"lock-1", "lock-2"});
  EXPECT_THAT([&] { exceeded_thresholds(locks, parse_thresholds("L1-icache-loads:2")); },
              ThrowsMessage<UsageError>(HasSubstr("was not counted in lock-1")));
  EXPECT_THAT([&] { exceeded_thresholds(locks, parse_thresholds("cylces:2")); },
              ThrowsMessage<UsageError>(HasSubstr("the nearest is cycles")));
  for (const char* text : {"", "cycles", "cycles:", ":2", "cycles:0", "cycles:nan", "cycles:5%"}) {
    EXPECT_THROW(parse_thresholds(text), UsageError) << text;
  }
}

}  // namespace
}  // namespace pmuscope
