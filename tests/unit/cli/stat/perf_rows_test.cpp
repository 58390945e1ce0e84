#include "cli/stat/perf_rows.h"

#include <gmock/gmock.h>

#include "cli/stat/stat_table.h"
#include "unit/cli/results/saved.h"

namespace pmuscope {
namespace {

TEST(PerfRows, HardwareEventsHavePerfsFieldsWithTheSpreadOfTheMean) {
  const StatResult result = written(R"("runs": 4, "events": {
      "cpu_seconds": {"value": 2}, "cycles": {"value": 6e9, "stddev": 6e8, "coverage": 0.5},
      "instructions": {"value": 9e9}, "branches": {"value": 1e9}, "branch_misses": {"value": 2e7},
      "llc_loads": {"value": null, "reason": "never_scheduled"}})");
  const std::vector<ShownEvent> shown = {{"CPU-cycles", "cycles"},
                                         {"instructions", "instructions"},
                                         {"branches", "branches"},
                                         {"branch-misses", "branch_misses"},
                                         {"LLC-loads", "llc_loads"}};
  EXPECT_EQ(format_fields(result, shown, {.cgroup = "a\nb"}, ";"),
            "6000000000;;CPU-cycles;a?b;5.00%;1000000000;50.00;3.000;GHz\n"
            "9000000000;;instructions;a?b;0.00%;2000000000;100.00;1.50;insn per cycle\n"
            "1000000000;;branches;a?b;0.00%;2000000000;100.00;500.000;M/sec\n"
            "20000000;;branch-misses;a?b;0.00%;2000000000;100.00;2.00;% of all branches\n"
            "<not counted>;;LLC-loads;a?b;0.00%;0;100.00;;\n");
}

TEST(PerfRows, PerfsModifiersAreReadAsStatsStems) {
  std::string fields;
  for (const char* name : {"cycles:H", "cycles:h", "cycles:uG", "cs:k", "idq.ms_uops:u"}) {
    fields += std::string("5,,") + name + ",1000,100.00,,\n";
  }
  std::vector<std::string> stems;
  const StatResult result = result_from_text(fields, "a");
  stems.reserve(result.events.size());
  for (const EventCount& event : result.events) stems.push_back(event.stem);
  EXPECT_THAT(stems, testing::ElementsAre("cycles", "cycles_hypervisor", "cycles_u_guest",
                                          "context_switches", "idq_msuops_u"));
}

TEST(PerfRows, TopdownsSharesAreInEveryForm) {
  const StatResult result = written(R"("events": {
      "slots-all": {"value": 1000}, "slots-retired": {"value": 400},
      "slots-frontend": {"value": 200}, "slots-backend": {"value": 300}})");
  EXPECT_EQ(format_fields(result, {}, {}, ","),
            ",,,,,40.00,% retiring\n,,,,,10.00,% bad speculation\n"
            ",,,,,20.00,% frontend bound\n,,,,,30.00,% backend bound\n");
  EXPECT_THAT(format_interval(result, {}, {.seconds = 1}),
              testing::ContainsRegex("^ +1.000000000 +# +40.00 % retiring\n"));
  EXPECT_THAT(format_stat_table(result),
              testing::ContainsRegex("\n +# +10.00% +bad speculation\n"));
  EXPECT_THAT(result_to_json(result), testing::HasSubstr("\"backend_bound_share\": 0.3"));
}

}  // namespace
}  // namespace pmuscope
