// QEMU's Neoverse N1 has seven counters, counts instructions exactly and counts no TLB event.

#include "hardware/known_steps.h"

namespace pmuscope::test {
namespace {

constexpr long kLoopSteps = 250'000'000;

TEST(Arm64, InstructionsOfAKnownLoop) {
  Exporter exporter({kNoBudget});
  const KnownSteps longer("longer", kLoopSteps, {"loop"});
  const KnownSteps shorter("shorter", kLoopSteps / 2, {"loop"});
  const Counted counted(exporter, {&longer, &shorter});
  expect_within(1, 2 * kLoopSteps, counted.cgroup("instructions", longer), "the longer loop");
  expect_within(1, kLoopSteps, counted.process("instructions", shorter), "the shorter loop");
}

TEST(Arm64, AnOversizedGroupIsSplitAndCounts) {
  Exporter exporter(
      {kNoBudget,
       "--events={cycles,instructions,cycles:u,instructions:u,cycles:k,instructions:k,"
       "r11,r8,cpu/cpu_cycles,name=named_cycles/u,inst_retired:u}"});
  const KnownSteps loop("loop", kLoopSteps, {"loop"});
  const Counted counted(exporter, {&loop});
  // With -icount, a cycle is an instruction.
  for (const char* stem : {"cycles", "instructions", "cycles_u", "instructions_u", "r11", "r8",
                           "named_cycles", "inst_retired_u"}) {
    expect_within(5, 2 * kLoopSteps, counted.cgroup(stem, loop), stem);
  }
  const Scrape scrape = exporter.scrape();
  EXPECT_GT(scrape.count("pmuscope_node_counted_seconds_total"), 1U);
  EXPECT_EQ(scrape.count("pmuscope_event_info", {{"event", "instructions"}, {"group", "cycles"}}),
            1U);
  EXPECT_THAT(counted.coverage("cycles", loop),
              testing::AllOf(testing::Gt(0.1), testing::Lt(0.95)));
}

TEST(Arm64, EventsThatOpenAndCountNothingAreAbsent) {
  const Scrape scrape = Exporter({kNoBudget}).scrape();
  for (const std::string stem : {"itlb_walks", "dtlb_walks"}) {
    EXPECT_EQ(
        scrape.count("pmuscope_event_available", {{"event", stem}, {"reason", "not_counting"}}),
        1U);
    EXPECT_EQ(scrape.count("pmuscope_node_" + stem + "_total"), 0U);
  }
  EXPECT_EQ(scrape.count("pmuscope_node_info", {{"cpu_model", "0x410fd0c0"}}), 1U);
  EXPECT_GT(scrape.node("cycles"), 0);
}

}  // namespace
}  // namespace pmuscope::test
