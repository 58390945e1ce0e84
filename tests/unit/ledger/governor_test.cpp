#include "ledger/governor.h"

#include <gtest/gtest.h>

#include "unit/ledger/rows.h"

namespace pmuscope::test {
namespace {

// Drives a governor in simulated time. The load is the hook's share of one CPU while it watches.
struct Simulation {
  Governor governor{0.01, 1};
  double second = 0;
  double cost = 0;
  int changes = 0;
  double last_change = 0;

  void run(double seconds, const std::function<double(double)>& load) {
    for (const double end = second + seconds; second < end;) {
      const bool was_exact = governor.exact();
      const Duration watched = was_exact ? Governor::kTick : governor.window();
      const double spent = load(second) * to_seconds(watched);
      second += to_seconds(watched);
      cost += spent;
      governor.observe(at_second(second), watched, {0, spent});
      if (governor.exact() != was_exact) {
        ++changes;
        last_change = second;
      }
      if (!governor.exact()) second += to_seconds(governor.draw_gap());
    }
  }

  void run(double seconds, double load) {
    run(seconds, [load](double) { return load; });
  }
};

TEST(Governor, StaysExactUnderTheBudgetAndThroughOneBurst) {
  Simulation simulation;
  simulation.run(60, 0.0099);
  simulation.run(0.25, 0.2);
  simulation.run(60, 0.001);
  EXPECT_EQ(simulation.changes, 0);
}

TEST(Governor, HoldsAnyStormUnderTheBudgetAndReturns) {
  for (const double load : {0.011, 0.05, 0.3, 0.9}) {
    SCOPED_TRACE(load);
    Simulation simulation;
    simulation.run(1, load);
    EXPECT_FALSE(simulation.governor.exact());
    simulation.cost = 0;
    simulation.run(100, load);
    EXPECT_LT(simulation.cost, 100 * 0.01);
    EXPECT_EQ(simulation.changes, 1);
    simulation.run(4, 0.001);
    EXPECT_TRUE(simulation.governor.exact());
  }
}

TEST(Governor, AWindowThatWasLeftOpenDoesNotSuspendTheNext) {
  Simulation simulation;
  simulation.run(2, 0.3);
  simulation.governor.observe(at_second(62), std::chrono::seconds(60), {0, 18});
  EXPECT_LT(simulation.governor.draw_gap(), std::chrono::seconds(1));
}

TEST(Governor, DoesNotFlapAroundTheBudget) {
  Simulation simulation;
  simulation.run(300, [](double second) { return 0.01 + 0.002 * std::sin(second); });
  EXPECT_EQ(simulation.changes, 1);
}

TEST(Governor, SettlesWhenStormsKeepComing) {
  Simulation simulation;
  simulation.run(600, [](double second) { return std::fmod(second, 8) < 2 ? 0.2 : 0.0; });
  EXPECT_FALSE(simulation.governor.exact());
  EXPECT_LT(simulation.last_change, 60);
}

TEST(Governor, CatchesBurstsThatNeverFillTwoTicks) {
  Simulation simulation;
  simulation.run(2, [](double second) { return std::fmod(second, 1) < 0.25 ? 0.2 : 0.0; });
  EXPECT_FALSE(simulation.governor.exact());
}

}  // namespace
}  // namespace pmuscope::test
