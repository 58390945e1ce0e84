#include <gmock/gmock.h>

#include <algorithm>
#include <random>

#include "unit/counting/ledger/rows.h"

namespace pmuscope::test {
namespace {

using namespace std::chrono_literals;
using enum WaitCause;

// A ledger whose columns are CPU time, wait and throttled time, scraped every 15 s.
class WaitScene {
 public:
  void run(const std::string& path) { wait(path, 0); }

  void wait(const std::string& path, double seconds, double throttled = 0) {
    ledger.add(row_of(path, "p", {1, std::round(seconds * 1e9), std::round(throttled * 1e9)}),
               now());
  }

  void sample(const std::string& by, double seconds, double count = 10) {
    run(by);
    ledger.add("/v", {kContention, by, seconds * 1e9, count});
  }

  // The seconds of "/v" so far, by cause or by neighbour.
  std::map<std::string, double> scrape() {
    second_ += 15;
    last = world.snapshot(ledger, now());
    std::map<std::string, double> seconds;
    for (const WaitPart& wait :
         std::ranges::find(last.cgroups, "/v", &CgroupTotals::path)->wait_parts) {
      seconds[wait.cause == kContention ? wait.by_cgroup : std::string(name_of(wait.cause))] +=
          wait.ns / 1e9;
    }
    return seconds;
  }

  Ledger ledger{{.columns = 6, .events = {{{0}}, {{1}}}, .wait = Layout::Wait{1, 2}},
                {.retention = 60s}};
  World world;
  Snapshot last;

 private:
  Time now() const { return at_second(second_); }

  double second_ = 0;
};

using Split = std::map<std::string, double>;

TEST(WaitSplit, SamplesComeFirstThenTheQuotaThenTheRest) {
  WaitScene scene;
  scene.wait("/v", 10, 4);
  scene.sample("/a", 2);
  scene.ledger.add("/v", {kSelf, "", 1e9, 10});
  EXPECT_EQ(scene.scrape(), (Split{{"/a", 2}, {"self", 1}, {"quota", 4}, {"other", 3}}));
}

TEST(WaitSplit, BlameNeverExceedsTheWaitAndWaitsForOneInProgress) {
  WaitScene scene;
  scene.wait("/v", 3, 3);
  scene.sample("/a", 10);
  scene.sample("/b", 5);
  EXPECT_EQ(scene.scrape(), (Split{{"/a", 2}, {"/b", 1}}));
  scene.wait("/v", 3);
  EXPECT_EQ(scene.scrape(), (Split{{"/a", 4}, {"/b", 2}}));
}

TEST(WaitSplit, AChanceSampleBlamesNobody) {
  WaitScene scene;
  for (int minute = 0; minute < 10; ++minute) {
    scene.run("/v");
    scene.sample("/a", 0.14, 1);
    for (int scrape = 0; scrape < 4; ++scrape) {
      scene.wait("/v", 0.01);
      EXPECT_FALSE(scene.scrape().contains("/a"));
    }
  }
}

TEST(WaitSplit, ALargeNewNeighbourIsNamedAtOnceAmongManySmallOnes) {
  WaitScene scene;
  const auto small_ones = [&] {
    scene.wait("/v", 100);
    for (int i = 0; i < 300; ++i) scene.sample("/small" + std::to_string(i), 0.01);
  };
  for (int scrape = 0; scrape < 10; ++scrape) {
    small_ones();
    EXPECT_EQ(scene.scrape().size(), WaitSplit::kNamedNeighbours + 2);
  }
  small_ones();
  scene.sample("/large", 5);
  EXPECT_EQ(scene.scrape().at("/large"), 5);
}

TEST(WaitSplit, ANeighbourHasItsNamesAndItsSeriesEndsWhenItHasGone) {
  WaitScene scene;
  scene.world.names = [](const std::string& path) { return CgroupNames{"of " + path, "shop"}; };
  scene.wait("/v", 1);
  scene.sample("/z", 1);
  scene.scrape();
  const WaitPart wait = scene.last.cgroups.at(0).wait_parts.at(0);
  EXPECT_EQ(wait.by_names->workload, "of /z");
  EXPECT_EQ(wait.by_names->pod_namespace, "shop");
  for (int scrape = 1; scrape <= 5; ++scrape) {
    scene.run("/v");
    EXPECT_EQ(scene.scrape().contains("/z"), scrape < 5);
  }
}

TEST(WaitSplit, AddsUpNeverFallsAndStaysCappedUnderRandomLoad) {
  for (unsigned seed = 0; seed < 20 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    const auto up_to = [&](double most) {
      return std::uniform_real_distribution(0.0, most)(random);
    };
    WaitScene scene;
    Split before;
    for (int scrape = 0; scrape < 100; ++scrape) {
      const double waited = random() % 4 == 0 ? 0 : up_to(20);
      scene.wait("/v", waited, up_to(waited));
      for (auto i = random() % 12; i > 0; --i) {
        scene.sample("/n" + std::to_string(random() % (3 + seed * 5)), std::exp(up_to(8) - 6));
      }
      const Split after = scene.scrape();
      double grown = 0;
      for (const auto& [name, seconds] : after) {
        EXPECT_GE(seconds, before[name]) << name;
        grown += seconds - before[name];
      }
      EXPECT_NEAR(grown, waited, 1e-6);
      EXPECT_LE(after.size(), 2 * WaitSplit::kNamedNeighbours + 3);
      before = after;
    }
  }
}

TEST(Ledger, ASeriesWasZeroAtTheSnapshotBeforeItsFirst) {
  Ledger ledger(small_layout(), {}, 1000);
  const auto snapshot_at = [&](double unix_seconds) {
    CgroupFacts facts{.unix_seconds = unix_seconds};
    for (const SharedLabel& label : ledger.cgroups_to_name(0))
      facts.names[label] = std::make_shared<CgroupNames>();
    return ledger.snapshot({}, facts);
  };
  ledger.add(row_of("/a", "p", {1}), {});
  snapshot_at(1015);
  ledger.add(row_of("/a", "q", {1}), {});
  const Snapshot snapshot = snapshot_at(1030);
  EXPECT_EQ(snapshot.node.since, 1000);
  EXPECT_EQ(snapshot.cgroups.at(0).totals.since, 1000);
  EXPECT_EQ(snapshot.cgroups.at(0).processes.at(1).totals.since, 1015);
}

}  // namespace
}  // namespace pmuscope::test
