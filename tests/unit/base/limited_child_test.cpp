#include "base/limited_child.h"

#include <gmock/gmock.h>

#include <csignal>

namespace pmuscope {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;

TEST(LimitedChild, ReturnsEachResultWholeAndInOrder) {
  const auto job = [](size_t i) { return std::string(i << 20, 'x'); };
  EXPECT_TRUE(run_in_limited_child({1 << 30, 1min}, 3, job) ==
              std::vector({job(0), job(1), job(2)}));
}

TEST(LimitedChild, TheResultsEndBeforeAJobThatDiesOrNeverEnds) {
  const auto dies = [](size_t i) {
    if (i == 1) std::raise(SIGKILL);
    return std::to_string(i);
  };
  EXPECT_THAT(run_in_limited_child({1 << 30, 1min}, 3, dies), ElementsAre("0"));
  const auto spins = [](size_t i) {
    for (volatile bool forever = i == 1; forever;) continue;
    return std::to_string(i);
  };
  EXPECT_THAT(run_in_limited_child({1 << 30, 200ms}, 3, spins), ElementsAre("0"));
}

}  // namespace
}  // namespace pmuscope
