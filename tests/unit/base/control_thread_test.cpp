#include "base/control_thread.h"

#include <gtest/gtest.h>
#include <sys/eventfd.h>

#include <array>
#include <future>

#include "base/error.h"

namespace pmuscope {
namespace {

TEST(ControlThread, StepsWhenWokenOrWhenItsDescriptorIsReadableAndEndsWhileItWaits) {
  const Fd ready(::eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK));
  std::array<std::promise<void>, 3> stepped;
  size_t steps = 0;
  const auto has_stepped = [&](size_t step) {
    return stepped.at(step).get_future().wait_for(std::chrono::minutes(1)) ==
           std::future_status::ready;
  };
  ControlThread thread;
  thread.start([&] {
    eventfd_t count = 0;
    ::eventfd_read(ready.get(), &count);
    stepped.at(steps++).set_value();
    return ControlThread::Next{Clock::now() + std::chrono::hours(1), ready.get()};
  });
  ASSERT_TRUE(has_stepped(0));
  thread.wake();
  ASSERT_TRUE(has_stepped(1));
  ::eventfd_write(ready.get(), 1);
  ASSERT_TRUE(has_stepped(2));
}

TEST(ControlThread, CountsFailuresInARowAndGoesOn) {
  std::vector<uint64_t> seen;
  std::promise<void> done;
  ControlThread thread;
  thread.start([&] {
    seen.push_back(thread.failures());
    if (seen.size() == 4) {
      done.set_value();
    } else {
      thread.wake();
    }
    if (seen.size() <= 2) throw Error("a step has failed");
    return ControlThread::Next{Clock::now() + std::chrono::hours(1)};
  });
  done.get_future().wait();
  EXPECT_EQ(seen, (std::vector<uint64_t>{0, 1, 2, 0}));
}

}  // namespace
}  // namespace pmuscope
