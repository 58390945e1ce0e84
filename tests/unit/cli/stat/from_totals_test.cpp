#include "cli/stat/from_totals.h"

#include <gtest/gtest.h>

#include <algorithm>

#include "cli/results/figures.h"
#include "events/plan/builtin_events.h"

namespace pmuscope::test {
namespace {

Plan hybrid_plan() {
  return {
      .events = {{.stem = "cpu_seconds", .builtin = builtin_with_stem("cpu_seconds")},
                 {.stem = "cycles", .group = 0, .origins = {{"cpu_core", "a"}, {"cpu_atom", "b"}}},
                 {.stem = "instructions", .group = 1, .origins = {{"cpu_core", "c"}}, .scale = 2}},
      .missing = {{"LLC-loads", "llc_loads", "not_supported", "advice"}},
      .core_types = 2};
}

TEST(FromTotals, GivesUnitsCoverageAndCoreTypes) {
  const StatResult result = result_of(hybrid_plan(), {{2e9, 4e9, 50}, {1.995e9, 0.5e9}});
  EXPECT_EQ(result.count("cpu_seconds")->value, 2);
  EXPECT_EQ(result.find("cycles")->coverage, 1);
  EXPECT_EQ(result.find("cycles")->encoding, "cpu_core:a cpu_atom:b");
  EXPECT_EQ(result.count("instructions")->value, 100);
  EXPECT_EQ(result.find("instructions")->coverage, 0.25);
  EXPECT_EQ(result.find("instructions")->only_on, "cpu_core");
  EXPECT_EQ(result.find("llc_loads")->reason, "not_supported");
  const std::vector<Figure> figures = derive_figures(result);
  const auto ghz = std::ranges::find(figures, "ghz", &Figure::key);
  ASSERT_NE(ghz, figures.end());
  EXPECT_DOUBLE_EQ(ghz->measure.value, 2);
  EXPECT_EQ(std::ranges::count(figures, "ipc", &Figure::key), 0);
}

TEST(FromTotals, AGroupThatNeverRanHasNoCountAndSaysWhy) {
  const StatResult starved = result_of(hybrid_plan(), {{2e9, std::nullopt, 0}, {0, 0}});
  EXPECT_FALSE(starved.count("cycles"));
  EXPECT_FALSE(starved.count("instructions"));
  EXPECT_EQ(starved.find("cycles")->reason, "never_scheduled");
  EXPECT_EQ(result_of(hybrid_plan(), {{0, 0, 0}, {0, 0}}).find("cycles")->advice,
            "the target did not run");
}

}  // namespace
}  // namespace pmuscope::test
