#include "workloads/api/backoff.h"

#include <gmock/gmock.h>

namespace pmuscope::test {
namespace {

using namespace std::chrono_literals;

TEST(Backoff, DoublesUpToALimitAndResets) {
  Backoff backoff(1);
  for (const Duration ceiling : std::vector<Duration>{500ms, 1s, 2s, 4s, 8s, 16s, 30s, 30s}) {
    EXPECT_THAT(backoff.next(), testing::AllOf(testing::Ge(ceiling / 2), testing::Le(ceiling)));
  }
  backoff.reset();
  EXPECT_LE(backoff.next(), 500ms);
}

}  // namespace
}  // namespace pmuscope::test
