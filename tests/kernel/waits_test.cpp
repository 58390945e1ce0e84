// Run-queue wait and its causes, against /proc/PID/schedstat and scenes whose answer is known.

#include <csignal>
#include <filesystem>
#include <fstream>
#include <iostream>

#include "kernel/storm.h"

namespace pmuscope::test {
namespace {

// A guest's interrupts are too slow for any budget, so its timer runs at the full rate, and its
// scenes need less time for as many sightings.
bool is_guest() { return std::getenv("PMUSCOPE_GUEST") != nullptr; }
Words wait_flags() { return is_guest() ? Words{} : Words{kBudget}; }

// A cgroup with the CPU controller, which on a hybrid host is in a tree of its own.
class Tenant {
 public:
  explicit Tenant(const std::string& name) : cgroup_(name) {
    for (const char* mount : {"/sys/fs/cgroup/cpu", "/sys/fs/cgroup/cpu,cpuacct"}) {
      if (!cpu_ && !std::filesystem::exists(cgroup_.directory() + "/cpu.max") &&
          !std::filesystem::exists(cgroup_.directory() + "/cpu.shares") &&
          std::filesystem::exists(std::string(mount) + "/cpu.shares")) {
        cpu_.emplace(name, mount);
      }
    }
  }

  const std::string& path() const { return cgroup_.path(); }
  bool has(const std::string& file) const {
    return std::filesystem::exists(cpu().directory() + "/" + file);
  }
  void write(const std::string& file, const std::string& text) const { cpu().write(file, text); }

  void set_quota(int percent) const {
    const std::string microseconds = std::to_string(percent * 1000);
    write(has("cpu.max") ? "cpu.max" : "cpu.cfs_quota_us", microseconds);
  }

  void set_weight(int times_the_usual) const {
    const bool v2 = has("cpu.weight");
    write(v2 ? "cpu.weight" : "cpu.shares", std::to_string(times_the_usual * (v2 ? 100 : 1024)));
  }

  // They go on until this goes.
  Child& start(const Words& steps, int cpu = 1, const Words& before_joining = {}) {
    Words command = {built("workload")};
    command.insert(command.end(), before_joining.begin(), before_joining.end());
    if (cpu_) command.push_back("join=" + cpu_->directory() + "/cgroup.procs");
    command.push_back("join=" + cgroup_.directory() + "/cgroup.procs");
    command.push_back("pin=" + std::to_string(cpu));
    command.insert(command.end(), steps.begin(), steps.end());
    return *children_.emplace_back(std::make_unique<Child>(command));
  }

 private:
  const TestCgroup& cpu() const { return cpu_ ? *cpu_ : cgroup_; }

  TestCgroup cgroup_;
  std::optional<TestCgroup> cpu_;
  std::vector<std::unique_ptr<Child>> children_;
};

const Words kHog = {"spin=1000"};

// What a scene adds to the metrics, once it has settled.
class Waits : public testing::Test {
 protected:
  // The test and the exporter keep off the scene's CPU.
  void SetUp() override {
    require(::sched_getaffinity(0, sizeof own_cpus_, &own_cpus_) == 0, "sched_getaffinity");
    exporter.emplace(wait_flags(), [] { pin(0); });
    pin(0);
  }
  void TearDown() override { ::sched_setaffinity(0, sizeof own_cpus_, &own_cpus_); }

  void watch(double seconds) {
    ::sleep(1);
    before_ = exporter->scrape();
    ::usleep(static_cast<useconds_t>(1e6 * seconds * (is_guest() ? 0.5 : 1)));
    after_ = exporter->scrape();
  }

  double growth(const std::string& stem, const Tenant& tenant, LabelMap labels = {}) const {
    labels["cgroup"] = tenant.path();
    const std::string family = "pmuscope_cgroup_" + stem + "_total";
    return after_.sum(family, labels) - before_.sum(family, labels);
  }

  double share(const Tenant& waiter, const std::string& cause) const {
    return growth("delayed_seconds", waiter, {{"cause", cause}}) /
           growth("runqueue_wait_seconds", waiter);
  }

  double share(const Tenant& waiter, const Tenant& by) const {
    const LabelMap labels = {
        {"cause", "contention"}, {"by_cgroup", by.path()}, {"by_workload", by.path()}};
    return growth("delayed_seconds", waiter, labels) / growth("runqueue_wait_seconds", waiter);
  }

  std::optional<Exporter> exporter;

 private:
  cpu_set_t own_cpus_{};
  Scrape before_;
  Scrape after_;
};

double schedstat_wait_seconds(pid_t pid) {
  double running_ns = 0;
  double waiting_ns = 0;
  std::ifstream("/proc/" + std::to_string(pid) + "/schedstat") >> running_ns >> waiting_ns;
  return waiting_ns / 1e9;
}

TEST_F(Waits, AreThoseOfSchedstatAtEveryLevel) {
  Tenant hog("hog");
  Tenant victim("victim");
  hog.start(kHog);
  Child& child =
      victim.start({"name=waiter", "stop", "spin=1.5", "sleeps=300", "say=done", "stop"});
  // What it waited until here is partly another cgroup's and another name's.
  child.wait_for_stop();
  const Scrape before = exporter->scrape();
  const double waited_before = schedstat_wait_seconds(child.pid());
  child.signal(SIGCONT);
  child.wait_for_output("done");
  child.wait_for_stop();
  const Scrape after = exporter->scrape();
  const double truth = schedstat_wait_seconds(child.pid()) - waited_before;
  EXPECT_GT(truth, 1);
  const std::string stem = "runqueue_wait_seconds";
  EXPECT_THAT(after.cgroup(stem, victim.path()) - before.cgroup(stem, victim.path()),
              within_percent(3, truth));
  EXPECT_THAT(
      after.process(stem, victim.path(), "waiter") - before.process(stem, victim.path(), "waiter"),
      within_percent(3, truth));
  EXPECT_GT(after.node(stem) - before.node(stem), truth + 1);
}

TEST_F(Waits, NeighboursAreBlamedAsTheyRan) {
  Tenant victim("victim");
  Tenant large("large");
  Tenant small("small");
  Tenant elsewhere("elsewhere");
  large.set_weight(2);
  for (Tenant* tenant : {&victim, &large, &small}) tenant->start(kHog);
  // A guest's CPUs share one thread. While both are busy, the looks themselves decide when each
  // runs, and so are no fair sample. There the other CPU gets its work afterwards.
  if (!is_guest()) elsewhere.start(kHog, 0);
  watch(is_guest() ? 20 : 10);
  std::cout << "large " << share(victim, large) << ", small " << share(victim, small) << ", other "
            << share(victim, "other") << ", ran "
            << growth("cpu_seconds", large) / growth("cpu_seconds", small) << " to 1\n";
  EXPECT_NEAR(growth("cpu_seconds", large) / growth("cpu_seconds", small), 2, 0.2);
  EXPECT_NEAR(share(victim, large), 2.0 / 3, 0.1);
  EXPECT_NEAR(share(victim, small), 1.0 / 3, 0.1);
  if (is_guest()) {
    elsewhere.start(kHog, 0);
    watch(10);
  }
  EXPECT_GT(growth("cpu_seconds", elsewhere), 2);
  EXPECT_LT(share(victim, elsewhere), 0.02);
}

class Crowds : public Waits, public testing::WithParamInterface<int> {};

// In the larger crowd, a look sees only some of the waiters.
TEST_P(Crowds, ACgroupThatCrowdsItselfIsToldSo) {
  Tenant crowd("crowd");
  crowd.start({"threads=" + std::to_string(GetParam()), "spin=1000"});
  watch(4);
  EXPECT_GT(share(crowd, "self"), 0.85);
}

INSTANTIATE_TEST_SUITE_P(Threads, Crowds, testing::Values(3, 80));

TEST_F(Waits, AQuotaIsToldFromCrowdingHoweverManyThreadsItHolds) {
  Tenant one("one");
  Tenant four("four");
  one.set_quota(20);
  four.set_quota(10);
  one.start(kHog);
  four.start({"threads=4", "spin=1000"}, 0);
  watch(4);
  EXPECT_GT(share(one, "quota"), 0.85);
  EXPECT_GT(share(four, "quota"), 0.85);
}

TEST_F(Waits, AQuotaAndANeighbourEachGetTheirPart) {
  Tenant victim("victim");
  Tenant hog("hog");
  victim.set_quota(25);
  victim.start(kHog);
  hog.start(kHog);
  watch(10);
  // It takes half of each period to run for a quarter, and the quota holds it for the other half.
  EXPECT_NEAR(share(victim, "quota"), 2.0 / 3, 0.15);
  EXPECT_NEAR(share(victim, hog), 1.0 / 3, 0.15);
}

TEST_F(Waits, AServiceThatWakesOftenAndIsAloneBlamesNobody) {
  Tenant service("service");
  service.start({"sleeps=100000000"});
  watch(4);
  EXPECT_GT(growth("context_switches", service), 500);
  EXPECT_GT(growth("runqueue_wait_seconds", service), 0);
  EXPECT_LT(share(service, "contention"), 0.05);
}

TEST_F(Waits, WhoeverAskedForLessIsYielding) {
  Tenant hog("hog");
  Tenant niced("niced");
  Tenant batch("batch");
  hog.start(kHog);
  niced.start(kHog, 1, {"nice=5"});
  batch.start(kHog, 1, {"batch"});
  watch(6);
  EXPECT_GT(share(niced, "yielding"), 0.75);
  EXPECT_GT(share(batch, "yielding"), 0.75);
  EXPECT_EQ(share(niced, "contention") + share(batch, "contention"), 0);
  EXPECT_EQ(share(hog, "yielding"), 0);
}

TEST_F(Waits, ACgroupWithCpuIdleIsYielding) {
  Tenant hog("hog");
  Tenant idle("idle");
  if (!idle.has("cpu.idle")) GTEST_SKIP() << "cpu.idle came in Linux 5.15";
  idle.write("cpu.idle", "1");
  hog.start({"sleeps=1", "spin=2", "pause"});
  idle.start(kHog);
  watch(4);
  EXPECT_GT(share(idle, "yielding"), 0.75);
}

}  // namespace
}  // namespace pmuscope::test
