#include "cli/stat/stat_table.h"

#include <gmock/gmock.h>

#include "base/table.h"
#include "unit/cli/results/saved.h"

namespace pmuscope {
namespace {

using testing::ContainsRegex;

TEST(Numbers, AreGroupedAndRounded) {
  EXPECT_EQ(with_commas(999), "999");
  EXPECT_EQ(with_commas(-123456.789, 2), "-123,456.79");
  EXPECT_EQ(with_commas(147525086934), "147,525,086,934");
  EXPECT_EQ(significant(0.009082), "0.0091");
  EXPECT_EQ(significant(16.95001), "17.0");
  EXPECT_EQ(significant(0), "0");
}

TEST(Table, AlignsByCharactersAndDropsEmptyColumns) {
  EXPECT_EQ(format_table({{"é", "", "1"}, {}, {"a\nb", "", "22"}}, "llr"), "é     1\n\na?b  22\n");
}

TEST(StatTable, PutsEachFigureBesideItsEvent) {
  const std::string table = format_stat_table(saved("lock-2"));
  for (const char* row : {"98,597.00 +msec", "344,168,284,382 +cycles +# +3.491 +GHz",
                          "instructions +# +0.49 +insn per cycle", "1.93% +of all branches",
                          "iTLB-load-misses +# +0.154 +per 1,000 instructions",
                          "<not counted> +stalled-cycles-frontend"}) {
    EXPECT_THAT(table, ContainsRegex(row));
  }
}

TEST(StatTable, ShowsOperationsSpreadAndWhatIsNotSupported) {
  const std::string table = format_stat_table(saved("format-1"));
  for (const char* row : {"3 runs, 1,000 operations a run", "438 +page-faults +0.438 +/op.*0.35%",
                          "74,323.444 ns/op", "<not supported> +cycles", "cycles, .*no PMU"}) {
    EXPECT_THAT(table, ContainsRegex(row));
  }
}

TEST(StatTable, ShowsCoverageOnlyWhereEventsWereMultiplexed) {
  const std::string table = format_stat_table(written(R"("events": {
      "cycles": {"value": 5, "coverage": 0.3333}, "page_faults": {"value": 5, "coverage": 1}})"));
  EXPECT_THAT(table, ContainsRegex("cycles +\\(33.33%\\)\n +5 +page_faults\n"));
}

TEST(StatTable, PairsEventsOfOneMode) {
  const std::string table = format_stat_table(written(R"("events": {
      "cycles:u": {"value": 1000}, "instructions:u": {"value": 2000}, "instructions": {"value": 8000},
      "itlb-walks:u": {"value": 6}, "cycles:k": {"value": 9}})"));
  EXPECT_THAT(table, ContainsRegex("instructions:u +# +2.00 +insn per cycle"));
  EXPECT_THAT(table, ContainsRegex("itlb-walks:u +# +3.00 +per 1,000 instructions"));
  EXPECT_THAT(table, ContainsRegex("8,000 +instructions\n"));
}

TEST(StatTable, GivesNoRatioOfDifferentCoresWork) {
  const StatResult result = written(R"("events": {"cycles": {"value": 1000},
      "itlb_walk_cycles": {"value": 50, "coverage": 0.5, "only_on": "cpu_core"}})");
  const std::string table = format_stat_table(result_from_text(result_to_json(result), "a.json"));
  EXPECT_THAT(table, ContainsRegex("itlb_walk_cycles +\\(50.00%\\)"));
  EXPECT_THAT(table, ContainsRegex("itlb_walk_cycles: only the work on cpu_core cores"));
  EXPECT_THAT(table, testing::Not(ContainsRegex("scaled up")));
}

TEST(CombineRuns, MatchesEventsByStemAndKeepsTheFirstFailure) {
  const StatResult combined = combine_runs(
      {written(R"("events": {"cycles": {"value": 100}, "branches": {"value": 2}})"),
       written(
           R"("exit_status": 3, "events": {"branches": {"value": 4}, "cycles": {"value": 300}})"),
       written(R"("exit_status": 9, "events": {"branches": {"value": 6}})")});
  EXPECT_EQ(combined.count("cycles")->value, 200);
  EXPECT_EQ(combined.count("branches")->value, 4);
  EXPECT_EQ(combined.exit_status, 3);
}

TEST(CombineRuns, GivesMeanAndSpreadAndLeavesOutRunsWithNoCount) {
  const auto run = [](const std::string& faults, const std::string& cycles) {
    return written(R"("events": {"page_faults": {"value": )" + faults +
                   R"(}, "cycles": {"value": )" + cycles + "}}");
  };
  const StatResult combined = combine_runs({run("2", "null"), run("4", "30"), run("9", "null")});
  EXPECT_EQ(combined.runs, 3U);
  EXPECT_EQ(combined.count("page_faults")->value, 5);
  EXPECT_NEAR(*combined.count("page_faults")->stddev, 3.606, 0.001);
  EXPECT_EQ(combined.count("cycles")->value, 30);
  EXPECT_FALSE(combined.count("cycles")->stddev);
  EXPECT_NEAR(*combined.find("cycles")->coverage, 1.0 / 3, 1e-9);
}

}  // namespace
}  // namespace pmuscope
