#include "cli/results/figures.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include "cli/results/from_totals.h"
#include "events/plan/builtin/sources.h"
#include "events/plan/stem.h"

namespace pmuscope::test {
namespace {

std::optional<double> figure_with_key(const StatResult& result, const std::string& key) {
  const std::vector<Figure> figures = derive_figures(result);
  const auto found = std::ranges::find(figures, key, &Figure::key);
  return found == figures.end() ? std::nullopt : std::optional(found->measure.value);
}

TEST(Catalogue, KeysAreDistinctAndNamesAreStems) {
  std::set<std::string> keys;
  for (const Formula& formula : formulas()) {
    EXPECT_TRUE(keys.insert(formula.key).second) << formula.key;
    for (const std::string& name : {formula.key, formula.numerator, formula.denominator}) {
      EXPECT_TRUE(!name.empty() && stem_for(name) == name) << formula.key;
    }
  }
  EXPECT_TRUE(keys.contains("ipc"));
}

// stat makes a rate for an event of any name, and the catalogue has some of the same keys.
TEST(Catalogue, StatAgreesWithEveryFormulaWhoseKeyItShows) {
  size_t rates = 0;
  for (const Formula& formula : formulas()) {
    const StatResult result{.elapsed_seconds = Measure{8},
                            .events = {{.stem = formula.numerator, .count = Measure{2}},
                                       {.stem = formula.denominator, .count = Measure{8}}}};
    const std::optional<double> shown = figure_with_key(result, formula.key);
    if (!formula.stat && !shown) continue;
    rates += formula.stat ? 0 : 1;
    EXPECT_EQ(shown, formula.scale / 4) << formula.key;
  }
  EXPECT_GE(rates, 2);
}

Plan hybrid_plan() {
  return {
      .events = {{.stem = "cpu_seconds", .source = source_with_stem("cpu_seconds")},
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
  EXPECT_DOUBLE_EQ(figure_with_key(result, "ghz").value(), 2);
  EXPECT_EQ(figure_with_key(result, "ipc"), std::nullopt);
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
