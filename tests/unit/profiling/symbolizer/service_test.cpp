#include <fcntl.h>
#include <gtest/gtest.h>
#include <sys/mman.h>

#include <random>

#include "base/error.h"
#include "profiling/stack/by_function.h"
#include "profiling/symbolizer/service/batcher.h"

namespace pmuscope {
namespace {

SymbolizerMessage some_message() {
  StackBatch batch{42};
  const uint32_t function =
      FunctionAdder(batch.profile).add({"f", "libc", FrameKind::kNative, true});
  batch.profile.samples = {
      {.comm = "app", .count = 4, .weight = 5, .frames = {function}, .slot = {1, 9}},
      {.comm = "[unknown]", .count = 3, .end = StackEnd::kOverBudget}};
  return {1.5, 2, batch};
}

TEST(Protocol, AMessageIsTakenOnceItIsWhole) {
  const std::string whole = encode(some_message());
  std::string bytes = whole.substr(0, whole.size() - 1);
  EXPECT_FALSE(take_message(bytes, 2));
  bytes += whole.back() + encode({});
  EXPECT_EQ(encode(take_message(bytes, 2).value_or(SymbolizerMessage())), whole);
  EXPECT_EQ(bytes, encode({}));
}

TEST(Protocol, ADamagedMessageIsRefusedOrHasOnlyValidIndexes) {
  std::minstd_rand random(3);
  int refused = 0;
  for (int i = 0; i < 5000; ++i) {
    std::string bytes = encode(some_message());
    bytes[4 + random() % (bytes.size() - 4)] = static_cast<char>(random());
    try {
      const Profile all =
          take_message(bytes, 2).value_or(SymbolizerMessage()).batch.value_or(StackBatch()).profile;
      for (const StackSample& stack : all.samples) {
        for (const uint32_t frame : stack.frames) ASSERT_LT(frame, all.locations.size());
        ASSERT_LT(stack.slot.event, 2);
      }
    } catch (const Error&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, 1000);
}

TEST(MapsPoller, FindsWhatANewProcessMapsRightAfterItsFirstSample) {
  MapsPoller code(system_clocks());
  const std::array<uint64_t, 1> frames = {reinterpret_cast<uint64_t>(&symbolizer_cpu_seconds)};
  const auto pid = static_cast<uint32_t>(::getpid());
  const Fd library(::open("/proc/self/exe", O_RDONLY | O_CLOEXEC));
  for (uint64_t pages = 1; pages <= 5; ++pages) {
    const void* mapped = ::mmap(nullptr, 1, PROT_READ | PROT_EXEC, MAP_PRIVATE, library.get(), 0);
    ASSERT_NE(mapped, MAP_FAILED);
    ProfileSample taken{.sample = {.pid = pid, .time_ns = monotonic_ns(), .user_frames = frames},
                        .process = {.self = {pid, pid}},
                        .image_id = 1,
                        .code_pages = pages};
    code.update_for(taken);
    const AddressSpace* space = code.processes().spaces().find(pid, taken.sample.time_ns);
    ASSERT_NE(space, nullptr);
    EXPECT_NE(space->find(reinterpret_cast<uint64_t>(mapped), taken.sample.time_ns), nullptr)
        << pages;
  }
}

}  // namespace
}  // namespace pmuscope
