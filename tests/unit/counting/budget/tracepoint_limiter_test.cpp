#include "counting/budget/tracepoint_limiter.h"

#include <gmock/gmock.h>

namespace pmuscope::test {
namespace {

TEST(TracepointHits, ClosesTheBusiestUntilTheRestFitButNotForOneBurst) {
  constexpr double kLimit = 0.005;
  constexpr double kAllowed = kLimit / TracepointHits::kHitSeconds;
  TracepointHits cpu;
  const auto judge = [&](double a, double b, double c) {
    cpu.hits = {a * kAllowed, b * kAllowed, c * kAllowed};
    return cpu.over_limit(1, kLimit);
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
