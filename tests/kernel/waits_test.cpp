// Compares run-queue wait with /proc/PID/schedstat, and checks which causes each scenario produces.
// Every scrape checks that the causes add up to the wait. tests/accuracy checks their shares.

#include "kernel/audit.h"
#include "kernel/tenant.h"

namespace pmuscope::test {
namespace {

// `cause` is a cause's name, or a neighbour.
template <typename Cause>
Scrape wait_for_delay(Exporter& exporter, const Tenant& waiter, const Cause& cause) {
  return exporter.scrape_until("a cause of the wait of " + waiter.path(),
                               [&](const Scrape& now) { return delay_of(now, waiter, cause) > 0; });
}

TEST(Waits, AreThoseOfSchedstatAtEveryLevel) {
  Exporter exporter;
  Tenant hog("hog");
  Tenant victim("victim");
  hog.start(kHog);
  const Child& child = victim.start({"name=waiter", "stop", "sleeps=50", "spin=1000"});
  const Audit audit(exporter, victim.cgroup(), child.pid());
  const Scrape before = exporter.scrape();
  const std::string stem = "runqueue_wait_seconds";
  child.resume();
  audit.wait_for_more(stem, 5 * kSomeCpuNs);
  child.stop();
  const double waited = static_cast<double>(audit.expect_exact().at(stem)) / 1e9;
  const Scrape after = exporter.scrape();
  EXPECT_NEAR(
      after.process(stem, victim.path(), "waiter") - before.process(stem, victim.path(), "waiter"),
      waited, 1e-9);
  EXPECT_GT(after.node(stem) - before.node(stem), waited) << "the hog has waited too";
}

TEST(Waits, OnlyANeighbourOnTheSameCpuIsBlamed) {
  Exporter exporter;
  Tenant victim("victim");
  Tenant neighbour("neighbour");
  Tenant elsewhere("elsewhere");
  elsewhere.start(kHog, 0);
  victim.start(kHog);
  neighbour.start(kHog);
  wait_for_delay(exporter, neighbour, victim);
  const Scrape scrape = wait_for_delay(exporter, victim, neighbour);
  EXPECT_EQ(delay_of(scrape, victim, elsewhere), 0);
  EXPECT_EQ(delay_of(scrape, victim, "quota") + delay_of(scrape, victim, "yielding"), 0);
}

TEST(Waits, ACgroupThatCrowdsItselfIsNotItsOwnNeighbour) {
  Exporter exporter;
  Tenant crowd("crowd");
  crowd.start({"threads=40", "spin=1000"});  // more than a sample of the queue holds
  EXPECT_EQ(delay_of(wait_for_delay(exporter, crowd, "self"), crowd, crowd), 0);
}

TEST(Waits, AQuotaIsACauseOnlyForItsOwnCgroup) {
  Exporter exporter;
  Tenant limited("limited");
  Tenant unlimited("unlimited");
  limited.set_quota(2);
  limited.start(kHog);
  unlimited.start(kHog);
  EXPECT_EQ(delay_of(wait_for_delay(exporter, limited, "quota"), unlimited, "quota"), 0);
}

TEST(Waits, WhoeverAskedForLessBlamesNobody) {
  Exporter exporter;
  Tenant hog("hog");
  Tenant niced("niced");
  Tenant batch("batch");
  hog.start(kHog);
  niced.start(kHog, 1, {"nice=5"});
  batch.start(kHog, 1, {"batch"});
  wait_for_delay(exporter, niced, "yielding");
  wait_for_delay(exporter, batch, "yielding");
  const Scrape scrape = wait_for_delay(exporter, hog, "contention");
  EXPECT_EQ(delay_of(scrape, niced, "contention") + delay_of(scrape, batch, "contention"), 0);
  EXPECT_EQ(delay_of(scrape, hog, "yielding"), 0);
}

TEST(Waits, OnlyACgroupWithCpuIdleIsYielding) {
  Tenant hog("hog");
  Tenant idle("idle");
  if (!idle.has("cpu.idle")) GTEST_SKIP() << "cpu.idle came in Linux 5.15";
  Exporter exporter;
  const Child& busy = hog.start(Words{"stop"} + kHog);
  const Child& yielder = idle.start(Words{"stop"} + kHog);
  const Audit of_hog(exporter, hog.cgroup(), busy.pid());
  const Audit of_idle(exporter, idle.cgroup(), yielder.pid());
  busy.resume();
  yielder.resume();
  // The kernel records a wait when it ends, and on a busy host a wait under cpu.idle would hardly
  // ever end.
  Scrape scrape;
  wait_until("a yielding wait", [&] {
    idle.write("cpu.idle", "1");
    of_hog.wait_for_more("cpu_seconds", 10 * kSomeCpuNs);
    idle.write("cpu.idle", "0");
    of_idle.wait_for_more("cpu_seconds", 1);
    scrape = exporter.scrape();
    return delay_of(scrape, idle, "yielding") > 0;
  });
  EXPECT_EQ(delay_of(scrape, hog, "yielding"), 0);
}

}  // namespace
}  // namespace pmuscope::test
