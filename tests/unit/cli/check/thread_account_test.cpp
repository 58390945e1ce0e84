#include "cli/check/thread_account.h"

#include <gtest/gtest.h>

#include <csignal>

#include "support/host/child.h"

namespace pmuscope::test {
namespace {

TEST(ThreadAccount, SystemTimeIsTheSleepersUpToItsSleep) {
  const Child child({built("workload"), "stop", "kernel=0.2", "stop"});
  const auto account_at_next_stop = [&] {
    child.wait_for_stop();
    ThreadAccount account;
    account.read_system_time_of(child.pid());
    child.signal(SIGCONT);
    return account;
  };
  const ThreadAccount before = account_at_next_stop();
  const ThreadAccount after = account_at_next_stop();
  // System time is accounted in ticks, which a hypervisor may withhold.
  EXPECT_NEAR(after.since(before, {ThreadCount::kSystemTime}).value_or(0), 200e6, 150e6);
}

}  // namespace
}  // namespace pmuscope::test
