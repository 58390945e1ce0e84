#include <gtest/gtest.h>

#include <random>

#include "base/error.h"
#include "ledger/cgroup_filter.h"
#include "unit/ledger/rows.h"

namespace pmuscope::test {
namespace {

using namespace std::chrono_literals;

TEST(Ledger, ALateNameTakesOnlyWhatWasNotShown) {
  Ledger ledger(small_layout(), {.retention = 60s});
  Surroundings world = empty_world();
  ledger.add(row_of("/c", "app", {0, 30}), at_second(0));
  ledger.snapshot(at_second(0), world);

  ledger.add(row_of("/c", "app", {0, 12}), at_second(15));
  world.names_version = 1;
  world.names = [](const std::string&) { return CgroupNames{.workload = "web", .pod = "web-1"}; };
  world.cgroup_lives = [](const std::string&) { return true; };
  Snapshot snapshot = ledger.snapshot(at_second(15), world);
  ASSERT_EQ(snapshot.cgroups.size(), 2);
  EXPECT_EQ(snapshot.cgroups[0].names->pod, "web-1");
  EXPECT_EQ(snapshot.cgroups[0].totals.events[kSoftware], 12);
  EXPECT_EQ(snapshot.cgroups[0].processes.at(0).totals.events[kSoftware], 12);
  EXPECT_TRUE(snapshot.cgroups[1].renamed);
  EXPECT_EQ(snapshot.cgroups[1].totals.events[kSoftware], 30);

  // The pod is forgotten, but the cgroup keeps its name.
  world.names_version = 2;
  world.names = empty_world().names;
  snapshot = ledger.snapshot(at_second(100), world);
  ASSERT_EQ(snapshot.cgroups.size(), 1);
  EXPECT_EQ(snapshot.cgroups[0].names->pod, "web-1");
}

TEST(Ledger, WorkIsShownOnceHoweverLateTheScrape) {
  Ledger ledger(small_layout(), {.retention = 60s});
  ledger.add(row_of("/gone", "app", {0, 7}), at_second(0));
  EXPECT_EQ(ledger.snapshot(at_second(999), empty_world()).cgroups.at(0).totals.events[kSoftware],
            7);
  EXPECT_TRUE(ledger.snapshot(at_second(1000), empty_world()).cgroups.empty());
}

TEST(Ledger, AnEndedSeriesFreesItsPlace) {
  Ledger ledger(small_layout(), {.max_cgroups = 1, .max_processes = 1, .retention = 60s});
  ledger.add(row_of("/a", "a", {1}), at_second(0));
  ledger.snapshot(at_second(0), empty_world());
  EXPECT_EQ(ledger.snapshot(at_second(59), empty_world()).cgroups.size(), 1);
  ledger.snapshot(at_second(60), empty_world());
  ledger.add(row_of("/b", "b", {1}), at_second(61));
  const Snapshot snapshot = ledger.snapshot(at_second(61), empty_world());
  EXPECT_EQ(snapshot.cgroups.at(0).processes.at(0).comm, "b");
  EXPECT_EQ(snapshot.cgroup_overflows + snapshot.process_overflows, 0);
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
    EXPECT_LE(cgroups, options_.max_cgroups);
    EXPECT_LE(processes, options_.max_processes);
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

TEST(Ledger, KeepsItsPromisesUnderRandomLife) {
  for (unsigned seed = 0; seed < 40 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    const auto below = [&random](unsigned limit) { return random() % limit; };
    const LedgerOptions options{1 + below(12), 1 + below(20), std::chrono::seconds(below(40))};
    Ledger ledger(small_layout(), options);
    Auditor auditor(options);
    Surroundings world = empty_world();
    world.names = [&](const std::string& path) {
      return CgroupNames{.workload = path, .pod = std::string(below(3), 'p')};
    };
    world.cgroup_lives = [&](const std::string&) { return below(2) == 0; };
    world.process_lives = [&](uint32_t, const std::string&) { return below(2) == 0; };

    double second = 0;
    for (int scrape = 0; scrape < 100; ++scrape) {
      double added = 0;
      for (auto rows = below(12); rows > 0; --rows) {
        const bool unmeasured = below(10) == 0;
        const auto time = static_cast<double>(1 + below(5'000'000));
        const double running = unmeasured ? 0 : time * static_cast<double>(below(3)) / 2;
        Row row = row_of(
            unmeasured ? "/unmeasured" : "/" + std::to_string(below(10)),
            below(8) == 0 ? std::string(kOther) : std::to_string(below(4)),
            {time, static_cast<double>(below(1000)), std::floor(running / 7), time, running});
        if (below(20) == 0) row.cgroup.reset();
        added += row.counts[kSoftware];
        ledger.add(row, at_second(second));
      }
      second += static_cast<double>(below(20));
      world.names_version += below(5) == 0 ? 1 : 0;
      auditor.audit(ledger.snapshot(at_second(second), world), added);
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
  EXPECT_THROW(Pattern("pod\\d+"), UsageError);
  EXPECT_TRUE(Pattern("\\\\d").found_in("a\\d"));
}

}  // namespace
}  // namespace pmuscope::test
