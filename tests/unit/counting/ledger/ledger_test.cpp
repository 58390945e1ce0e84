#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "base/error.h"
#include "base/text.h"
#include "counting/ledger/cgroup_filter.h"
#include "unit/counting/ledger/rows.h"

namespace pmuscope::test {
namespace {

using namespace std::chrono_literals;

TEST(Ledger, ALateNameTakesOnlyCountsThatWereNotExported) {
  Ledger ledger(small_layout(), {.retention = 60s});
  World world;
  ledger.add(row_of("/c", "app", {0, 30}), at_second(0));
  world.snapshot(ledger, at_second(0));

  ledger.add(row_of("/c", "app", {0, 12}), at_second(15));
  world.names_version = 1;
  world.names = [](const std::string&) { return CgroupNames{.workload = "web", .pod = "web-1"}; };
  world.cgroup_exists = [](const std::string&) { return true; };
  Snapshot snapshot = world.snapshot(ledger, at_second(15));
  ASSERT_EQ(snapshot.cgroups.size(), 2);
  EXPECT_EQ(snapshot.cgroups[0].names->pod, "web-1");
  EXPECT_EQ(snapshot.cgroups[0].totals.events[kSoftware], 12);
  EXPECT_EQ(snapshot.cgroups[0].processes.at(0).totals.events[kSoftware], 12);
  EXPECT_TRUE(snapshot.cgroups[1].renamed);
  EXPECT_EQ(snapshot.cgroups[1].totals.events[kSoftware], 30);

  // The pod is forgotten, but the cgroup keeps its name.
  world.names_version = 2;
  world.names = World().names;
  snapshot = world.snapshot(ledger, at_second(100));
  ASSERT_EQ(snapshot.cgroups.size(), 1);
  EXPECT_EQ(snapshot.cgroups[0].names->pod, "web-1");
}

TEST(Ledger, WorkIsExportedOnceHoweverLateTheScrape) {
  Ledger ledger(small_layout(), {.retention = 60s});
  ledger.add(row_of("/gone", "app", {0, 7}), at_second(0));
  EXPECT_EQ(World().snapshot(ledger, at_second(999)).cgroups.at(0).totals.events[kSoftware], 7);
  EXPECT_TRUE(World().snapshot(ledger, at_second(1000)).cgroups.empty());
}

TEST(Ledger, AnEndedSeriesFreesItsPlace) {
  Ledger ledger(small_layout(), {.max_cgroups = 1, .max_processes = 1, .retention = 60s});
  ledger.add(row_of("/a", "a", {1}), at_second(0));
  World().snapshot(ledger, at_second(0));
  EXPECT_EQ(World().snapshot(ledger, at_second(59)).cgroups.size(), 1);
  World().snapshot(ledger, at_second(60));
  ledger.add(row_of("/b", "b", {1}), at_second(61));
  const Snapshot snapshot = World().snapshot(ledger, at_second(61));
  EXPECT_EQ(snapshot.cgroups.at(0).processes.at(0).comm, "b");
  EXPECT_EQ(snapshot.cgroup_overflows + snapshot.process_overflows, 0);
}

TEST(Ledger, ASeriesOutlivesSnapshotsThatNobodyGot) {
  Ledger ledger(small_layout(), {.retention = 60s});
  World world;
  world.delivered_serial = 0;
  ledger.add(row_of("/job", "job", {0, 7}), at_second(0));
  world.snapshot(ledger, at_second(1));
  const Snapshot late = world.snapshot(ledger, at_second(500));
  EXPECT_EQ(late.cgroups.at(0).processes.at(0).totals.events[kSoftware], 7);
  world.delivered_serial = late.serial;
  EXPECT_TRUE(world.snapshot(ledger, at_second(501)).cgroups.empty());
}

TEST(Ledger, AsksOnlyAboutNewAndIdleCgroupsAndWaitsForAnAnswer) {
  Ledger ledger(small_layout(), {.retention = 60s});
  ledger.add(row_of("/old", "p", {1}), at_second(0));
  World().snapshot(ledger, at_second(0));
  ledger.add(row_of("/new", "p", {1}), at_second(30));
  ASSERT_EQ(ledger.cgroups_to_name(0).size(), 1);
  EXPECT_EQ(ledger.cgroups_to_name(0)[0]->text, "/new");
  EXPECT_EQ(ledger.cgroups_to_name(1).size(), 2);
  World().snapshot(ledger, at_second(30));

  EXPECT_TRUE(ledger.idle_cgroups(at_second(59)).empty());
  EXPECT_EQ(ledger.snapshot(at_second(60), {.delivered_serial = UINT64_MAX}).cgroups.size(), 2);
  ASSERT_EQ(ledger.idle_cgroups(at_second(61)).size(), 1);
  EXPECT_EQ(World().snapshot(ledger, at_second(61)).cgroups.at(0).path, "/new");
  EXPECT_TRUE(World().snapshot(ledger, at_second(90)).cgroups.empty());
}

TEST(Ledger, ASleeperThatIsSeenAliveKeepsItsSeries) {
  Ledger ledger(small_layout(), {.retention = 60s});
  for (const char* comm : {"asleep", "gone"}) ledger.add(row_of("/c", comm, {1}), at_second(0));
  World().snapshot(ledger, at_second(0));
  for (const char* comm : {"asleep", "never ran"}) {
    ledger.note_alive(row_of("/c", comm, {}), at_second(50));
  }
  const Snapshot snapshot = World().snapshot(ledger, at_second(100));
  ASSERT_EQ(snapshot.cgroups.at(0).processes.size(), 1);
  EXPECT_EQ(snapshot.cgroups[0].processes[0].comm, "asleep");
}

const CgroupTotals& cgroup_at(const Snapshot& snapshot, const std::string& path) {
  const auto found = std::ranges::find(snapshot.cgroups, path, &CgroupTotals::path);
  return snapshot.cgroups.at(found - snapshot.cgroups.begin());
}

TEST(Ledger, ACgroupWithAllTheProcessSeriesLosesOneAndKeepsItsCounts) {
  Ledger ledger(small_layout(), {.max_processes = 100});
  for (int round = 0; round < 3; ++round) {
    for (int i = 0; i < 500; ++i) ledger.add(row_of("/flood", std::to_string(i), {1}), {});
    for (int i = 0; i < 20; ++i) ledger.add(row_of("/quiet", std::to_string(i), {1}), {});
  }
  const Snapshot snapshot = World().snapshot(ledger, {});
  const std::vector<ProcessTotals>& quiet = cgroup_at(snapshot, "/quiet").processes;
  EXPECT_EQ(quiet.size(), 20);
  for (const ProcessTotals& process : quiet) EXPECT_EQ(process.totals.events[kCpu], 3);
  const std::vector<ProcessTotals>& flood = cgroup_at(snapshot, "/flood").processes;
  EXPECT_EQ(flood.size(), 80 + 1);
  EXPECT_EQ(flood.front().comm, kOther);
  EXPECT_EQ(flood.front().totals.events[kCpu], 3 * 420);
}

TEST(Ledger, ATenantGetsNoMoreNamesByHavingManyCgroups) {
  Ledger ledger(small_layout(), {.max_processes = 100});
  for (int i = 0; i < 20; ++i) ledger.add(row_of("/early", std::to_string(i), {1}), {});
  for (int i = 0; i < 500; ++i) ledger.add(row_of("/flood/" + std::to_string(i), "p", {1}), {});
  for (int i = 0; i < 10; ++i) ledger.add(row_of("/late", std::to_string(i), {1}), {});
  const Snapshot snapshot = World().snapshot(ledger, {});
  EXPECT_EQ(cgroup_at(snapshot, "/early").processes.size(), 20);
  EXPECT_EQ(cgroup_at(snapshot, "/late").processes.size(), 10);
}

TEST(Ledger, ATenantWithAllTheCgroupsLosesOne) {
  Ledger ledger(small_layout(), {.max_cgroups = 100});
  for (int round = 0; round < 3; ++round) {
    for (int i = 0; i < 500; ++i) ledger.add(row_of("/pods/a/" + std::to_string(i), "p", {1}), {});
    for (const char* path : {"/pods/b/web", "/pods/c", "/system/cron", "/"}) {
      ledger.add(row_of(path, "p", {1}), {});
    }
  }
  const Snapshot snapshot = World().snapshot(ledger, {});
  EXPECT_EQ(snapshot.cgroups.size(), 100 + 1);
  for (const char* path : {"/pods/b/web", "/pods/c", "/system/cron", "/"}) {
    EXPECT_EQ(cgroup_at(snapshot, path).totals.events[kCpu], 3) << path;
  }
  EXPECT_EQ(cgroup_at(snapshot, "(other)").totals.events[kCpu], 3 * 404);
}

TEST(Ledger, ARetiredSeriesKeepsItsValueForEveryScraperAndThenEnds) {
  Ledger ledger(small_layout(), {.max_cgroups = 40, .retention = 60s});
  const auto all_work = [&](double second) {
    for (int i = 0; i < 40; ++i)
      ledger.add(row_of("/a/" + std::to_string(i), "p", {1}), at_second(second));
  };
  all_work(0);
  World().snapshot(ledger, at_second(0));
  ledger.add(row_of("/b", "p", {1}), at_second(30));
  all_work(30);
  const Snapshot during = World().snapshot(ledger, at_second(30));
  EXPECT_EQ(cgroup_at(during, "/b").totals.events[kCpu], 1);
  EXPECT_EQ(cgroup_at(during, "/a/9").totals.events[kCpu], 1);
  EXPECT_EQ(cgroup_at(during, "(other)").totals.events[kCpu], 1);
  EXPECT_EQ(World().snapshot(ledger, at_second(61)).cgroups.size(), 40 + 1);
}

TEST(CgroupLabel, ALongPathIsTruncatedAndStaysUnique) {
  for (const std::string letter : {"a", "\u20ac", "\xff"}) {
    std::string path = "/";
    while (path.size() < 4000) path += letter;
    const CgroupLabel first(path + "\xfe");
    EXPECT_LE(first.text.size(), kMaxCgroupLabelBytes);
    EXPECT_EQ(valid_utf8(first.text), first.text);
    EXPECT_TRUE(first.text.starts_with(valid_utf8(path.substr(0, 100))));
    EXPECT_NE(first.text, CgroupLabel(path + "\xfd").text);
  }
  EXPECT_EQ(CgroupLabel("/a\xff").raw_path, "/a\xff");
  EXPECT_EQ(CgroupLabel("/a").text, "/a");
}

// Checks each snapshot against the one before.
class Auditor {
 public:
  explicit Auditor(const LedgerOptions& options) : options_(options) {}

  void audit(const Snapshot& snapshot, double software_added) {
    current_.clear();
    size_t cgroups = 0;
    size_t processes = 0;
    double of_cgroups = 0;
    for (const CgroupTotals& cgroup : snapshot.cgroups) {
      const std::string name = cgroup.path + "|" + cgroup.names->pod;
      const double of_cgroup = increase(name, cgroup.totals);
      double of_processes = 0;
      for (const ProcessTotals& process : cgroup.processes) {
        of_processes += increase(name + "|" + process.comm, process.totals);
        processes += process.comm == kOther ? 0 : 1;
      }
      EXPECT_EQ(of_processes, of_cgroup) << name;
      of_cgroups += of_cgroup;
      cgroups += cgroup.path == kOther ? 0 : 1;
      if (cgroup.path == "/unmeasured") {
        EXPECT_FALSE(cgroup.totals.events[kHardware]);
      }
    }
    EXPECT_EQ(of_cgroups, software_added);
    EXPECT_EQ(increase("node", snapshot.node), software_added);
    EXPECT_LE(cgroups, options_.max_cgroups + options_.max_cgroups / 8);
    EXPECT_LE(processes, options_.max_processes + options_.max_processes / 8);
    previous_ = current_;
  }

 private:
  double increase(const std::string& series, const Totals& totals) {
    EXPECT_TRUE(current_.emplace(series, totals).second) << "duplicate " << series;
    const auto before = previous_.find(series);
    if (before == previous_.end()) return totals.events[kSoftware].value();
    for (const Event event : {kCpu, kSoftware, kHardware}) {
      EXPECT_GE(totals.events[event], before->second.events[event]) << series;
    }
    EXPECT_GE(totals.counted_ns[0], before->second.counted_ns[0]) << series;
    return *totals.events[kSoftware] - *before->second.events[kSoftware];
  }

  LedgerOptions options_;
  std::map<std::string, Totals> previous_;
  std::map<std::string, Totals> current_;
};

TEST(Ledger, KeepsItsPromisesUnderRandomLoad) {
  for (unsigned seed = 0; seed < 40 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    const auto below = [&random](unsigned limit) { return random() % limit; };
    const LedgerOptions options{1 + below(40), 1 + below(60), std::chrono::seconds(below(40))};
    Ledger ledger(small_layout(), options);
    Auditor auditor(options);
    World world;
    world.names = [&](const std::string& path) {
      return CgroupNames{.workload = path, .pod = std::string(below(3), 'p')};
    };
    world.cgroup_exists = [&](const std::string&) { return below(2) == 0; };

    double second = 0;
    for (int scrape = 0; scrape < 100; ++scrape) {
      double added = 0;
      for (auto rows = below(40); rows > 0; --rows) {
        const bool unmeasured = below(10) == 0;
        const auto time = static_cast<double>(1 + below(5'000'000));
        const double running = unmeasured ? 0 : time * static_cast<double>(below(3)) / 2;
        Row row = row_of(
            unmeasured      ? "/unmeasured"
            : below(4) == 0 ? "/" + std::to_string(below(10))
                            : "/big/" + std::to_string(below(60)),
            below(8) == 0 ? std::string(kOther) : std::to_string(below(4)),
            {time, static_cast<double>(below(1000)), std::floor(running / 7), time, running});
        if (below(20) == 0) row.cgroup.reset();
        if (below(4) == 0) ledger.note_alive(row, at_second(second));
        added += row.counts[kSoftware];
        ledger.add(row, at_second(second));
      }
      second += static_cast<double>(below(20));
      world.names_version += below(5) == 0 ? 1 : 0;
      auditor.audit(world.snapshot(ledger, at_second(second)), added);
    }
  }
}

TEST(CgroupFilter, GivesTheNearestExportedAncestor) {
  const CgroupFilter filter{Pattern("^/kubepods"), Pattern("/besteffort"), 3};
  EXPECT_EQ(filter.exported_path("/kubepods/burstable/pod1/c1"), "/kubepods/burstable/pod1");
  EXPECT_EQ(filter.exported_path("/kubepods/besteffort/pod2"), "/kubepods");
  EXPECT_EQ(filter.exported_path("/system.slice/cron.service"), "/");
  EXPECT_EQ(filter.exported_path("/"), "/");
  EXPECT_EQ(CgroupFilter{.depth = 0}.exported_path("/a"), "/");
}

TEST(CgroupFilter, RefusesWhatItWouldMisread) {
  EXPECT_THROW(Pattern("(open"), UsageError);
  EXPECT_TRUE(Pattern("pod\\d+").found_in("/pod7"));
  EXPECT_TRUE(Pattern("\\\\d").found_in("a\\d"));
}

}  // namespace
}  // namespace pmuscope::test
