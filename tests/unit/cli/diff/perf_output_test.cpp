#include <gmock/gmock.h>

#include <random>

#include "base/error.h"
#include "cli/diff/diff_table.h"
#include "cli/diff/perf_lines.h"
#include "unit/cli/results/saved.h"

namespace pmuscope {
namespace {

using testing::AllOf;
using testing::HasSubstr;

// Made-up counts in perf's layout. The system suite reads what a real perf writes.
const std::string kPerfTable = R"(the command's own output
# started on Thu Jan  1 00:00:00 1970


 Performance counter stats for 'make -j4' (4 runs):

          1,234.50 msec task-clock:u              #    0.617 CPUs utilized            ( +-  1.00% )
             1,000      page-faults               #  810.045 /sec                     ( +-  0.50% )
     4,000,000,000      cpu-cycles:u              #    3.240 GHz                      ( +-  2.00% )  (33.33%)
     2,000,000,000      instructions:u            #    0.50  insn per cycle
                                                  #    0.00  stalled cycles per insn  ( +-  0.25% )  (66.67%)
                 0      stalled-cycles-frontend
                 0      sched:sched_process_fork  #    0.000 /sec
               123      cpu/event=0x3c,umask=0/
   <not supported>      LLC-loads
     <not counted>      branches                                                      (0.00%)

            2.0000 +- 0.0200 seconds time elapsed  ( +-  1.00% )

)";

const std::string kPerfCsv =
    R"(1234.50,msec,task-clock:u,1.00%,1234500000,100.00,0.617,CPUs utilized
1000,,page-faults,0.50%,1234500000,100.00,810.045,/sec
4000000000,,cpu-cycles:u,2.00%,411500000,33.33,3.240,GHz
2000000000,,instructions:u,0.25%,823000000,66.67,0.50,insn per cycle
,,,,,0.00,stalled cycles per insn
0,,stalled-cycles-frontend,0.00%,1234500000,100.00,,
0,,sched:sched_process_fork,0.00%,1234500000,100.00,0.000,/sec
123,,cpu/event=0x3c,umask=0/,0.00%,1234500000,100.00,,
<not supported>,,LLC-loads,0.00%,0,100.00,,
<not counted>,,branches,0.00%,0,0.00,,
2000000000,ns,duration_time,1.00%,2000000000,100.00,1.620,G/sec
)";

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  for (size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size()) {
    text.replace(at, from.size(), to);
  }
  return text;
}

std::string with_decimal_commas(const std::string& table, const std::string& group_mark) {
  const std::string marked = replaced(replaced(table, ",umask", "\x02"), ",", "\x01");
  return replaced(replaced(replaced(marked, ".", ","), "\x01", group_mark), "\x02", ",umask");
}

std::string perf_refusal(const std::string& text) {
  try {
    result_from_text(text, "p");
  } catch (const UsageError& error) {
    return error.what();
  }
  return "accepted";
}

TEST(PerfOutput, EveryFormAndLocaleGivesTheSameFigures) {
  const std::string semicolons = replaced(kPerfCsv, ",", ";");
  for (const std::string& text :
       {kPerfTable, "\xef\xbb\xbf" + replaced(kPerfTable, "\n", "\r\n"),
        with_decimal_commas(kPerfTable, "."), with_decimal_commas(kPerfTable, "\u202f"),
        with_decimal_commas(kPerfTable, " "), with_decimal_commas(kPerfTable, ""), kPerfCsv,
        replaced(kPerfCsv, "\n", "\r\n\r\n"), replaced(kPerfCsv, ",", "\t"),
        replaced(semicolons, ".", ","), replaced(kPerfCsv, ".", ",")}) {
    SCOPED_TRACE(text);
    const StatResult result = result_from_text(text, "p");
    EXPECT_EQ(result.events.size(), 9U);
    EXPECT_DOUBLE_EQ(result.count("cpu_seconds")->value, 1.2345);
    EXPECT_EQ(result.elapsed_seconds->value, 2);
    EXPECT_EQ(result.count("page_faults")->value, 1000);
    EXPECT_EQ(result.count("cycles_u")->value, 4e9);
    EXPECT_DOUBLE_EQ(*result.find("cycles_u")->coverage, 0.3333);
    EXPECT_DOUBLE_EQ(*result.find("instructions_u")->coverage, 0.6667);
    EXPECT_EQ(result.count("sched_sched_process_fork")->value, 0);
    EXPECT_EQ(result.count("cpu_event_0x3c_umask_0")->value, 123);
    EXPECT_EQ(result.find("llc_loads")->reason, "not_supported");
    for (const char* stem : {"stalled_cycles_frontend", "llc_loads", "branches"}) {
      EXPECT_TRUE(result.find(stem) && !result.count(stem)) << stem;
    }
  }
}

TEST(PerfOutput, TheSpreadOfTheMeanBecomesThatOfOneRun) {
  const StatResult result = result_from_text(kPerfTable, "p");
  EXPECT_EQ(result.target, "make -j4");
  EXPECT_EQ(result.runs, 4U);
  EXPECT_DOUBLE_EQ(*result.count("page_faults")->stddev, 10);
  EXPECT_DOUBLE_EQ(*result.count("instructions_u")->stddev, 1e7);
  EXPECT_DOUBLE_EQ(*result.elapsed_seconds->stddev, 0.04);
}

TEST(PerfOutput, ReadsTheClockAsEachReleaseWritesIt) {
  for (const char* line : {"1500.250000      task-clock (msec)", "1500.250000 task-clock",
                           "1500.000000 task-clock", "1,500,250,000      task-clock"}) {
    const std::string text = " Performance counter stats for process id '7':\n" +
                             std::string(line) + "\n 1.5 seconds time elapsed";
    const StatResult result = result_from_text(text, "p");
    EXPECT_NEAR(result.count("cpu_seconds")->value, 1.5, 0.001) << line;
    EXPECT_TRUE(result.is_timed);
  }
}

TEST(PerfOutput, ANumberWithMisplacedMarksIsNoNumber) {
  EXPECT_EQ(local_number("12,34,567.5", '.'), 1234567.5);
  EXPECT_EQ(local_number("1.234", ','), 1234);
  for (const char* text : {"", "1,5", "1,23", "1.2.3", "1.234,5", "1,234567", "-1", "1e9", "1,"}) {
    EXPECT_FALSE(local_number(text, '.')) << text;
  }
}

TEST(PerfOutput, AFileThatIsCutWithinALineIsRefusedWithThatLine) {
  for (size_t size = 1; size < kPerfCsv.size(); ++size) {
    if (kPerfCsv[size - 1] == '\n') continue;
    EXPECT_THAT(perf_refusal(kPerfCsv.substr(0, size)),
                AllOf(HasSubstr("p: line "), HasSubstr("cut short")));
  }
  for (size_t size = kPerfTable.find("'make"); size < kPerfTable.find("elapsed") + 7; ++size) {
    EXPECT_THAT(perf_refusal(kPerfTable.substr(0, size)),
                AllOf(HasSubstr("p: line "), HasSubstr("cut short")));
  }
}

TEST(PerfOutput, WhatIsNotOneRunsTotalsIsRefused) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"     1.001,1234,,cycles,100,100.00,,\n", "line 1, '1.001,1234"},
      {"1,,cs,100,100.00,,\n     1.001,1234,,cycles,100,100.00,,\n", "line 2"},
      {"1.001,1234,,cycles,100,100.00,,\n", "without -I"},
      {"1,001,1234,,cycles,100,100,00,,\n", "without -I"},
      {"1.001,<not counted>,,cycles,0,100.00,,\n", "without -I"},
      {"CPU0,1234,,cycles,100,100.00,,\n", "without -I"},
      {"S0,2,1234,,cycles,100,100.00,,\n", "without -I"},
      {R"({"cpu" : "0", "counter-value" : "1.0", "event" : "cs", "pcnt-running" : 100.00})",
       "without -I"},
      {"1,,cs,a,100,100.00,,\n2,,cs,b,100,100.00,,\n",
       "line 2, '2,,cs,b,100,100.00,,': this event is there twice"},
      {replaced(kPerfTable, "   1,000 ", "CPU0  1,000 "), "line 8"},
      {replaced(kPerfTable, "2.0000 +-", "2 +-"), "cannot be told apart"},
      {replaced(kPerfTable, "2.0000 +-", "2,0000 +-"), "line 7"},
      {kPerfTable + kPerfTable, "a second table"},
  };
  for (const auto& [text, cause] : cases) EXPECT_THAT(perf_refusal(text), HasSubstr(cause));
}

TEST(PerfOutput, ADamagedFileIsRefusedOrShownAsText) {
  const std::string bytes = "\x1b\n ,.;'<>()[]%#/0\xff";
  std::minstd_rand random(1);
  int shown = 0;
  for (int round = 0; round < 2000; ++round) {
    std::string text = round % 2 == 0 ? kPerfTable : kPerfCsv;
    text.replace(random() % text.size(), random() % 9, 1, bytes[random() % bytes.size()]);
    if (perf_refusal(text) != "accepted") continue;
    const StatResult result = result_from_text(text, "p");
    EXPECT_EQ(format_diff_table(compare_results({{"a", result}, {"b", result}})).find('\x1b'),
              std::string::npos);
    ++shown;
  }
  EXPECT_GT(shown, 200);
}

}  // namespace
}  // namespace pmuscope
