#include "counting/budget/tracepoint_budget.h"

#include <gmock/gmock.h>

namespace pmuscope::test {
namespace {

TEST(TracepointBudget, ClosesTheBusiestUntilTheRestFitButNotForOneBurst) {
  constexpr double kUsual = 0.01;
  constexpr double kAllowed =
      kUsual * TracepointBudget::kBudgetShare / TracepointBudget::kHitSeconds;
  TracepointBudget budget;
  const auto judge = [&](double a, double b, double c) {
    return budget.judge({a * kAllowed, b * kAllowed, c * kAllowed}, 1, kUsual);
  };
  EXPECT_THAT(judge(0.3, 0.3, 0.3), testing::IsEmpty());
  EXPECT_THAT(judge(0, 1.5, 0), testing::IsEmpty());
  EXPECT_THAT(judge(0.1, 0.1, 0.1), testing::IsEmpty());
  EXPECT_THAT(judge(0.7, 0.6, 9), testing::IsEmpty());
  EXPECT_THAT(judge(0.7, 0.6, 9), testing::ElementsAre(2, 0));
  EXPECT_THAT(judge(0, 0.9, 0), testing::IsEmpty());
}

}  // namespace
}  // namespace pmuscope::test
