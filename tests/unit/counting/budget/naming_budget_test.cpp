#include "counting/budget/naming_budget.h"

#include <gtest/gtest.h>

namespace pmuscope::test {
namespace {

using namespace std::chrono_literals;

TEST(NamingBudget, ACgroupThatUsesUpItsShareCostsNoOtherItsNames) {
  NamingBudget budget;
  Time now{1h};
  Duration spent{};
  for (const Time end = now + 100s; now < end; now += 1ms) {
    if (budget.allows(1, now)) {
      budget.spend(1, now, 1ms);
      spent += 1ms;
    }
    ASSERT_TRUE(budget.allows(2, now));
  }
  EXPECT_NEAR(to_seconds(spent), 100 * share::kNamingPerCgroup, 0.2);
}

}  // namespace
}  // namespace pmuscope::test
