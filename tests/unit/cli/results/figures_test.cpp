#include "cli/results/figures.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <set>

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

}  // namespace
}  // namespace pmuscope::test
