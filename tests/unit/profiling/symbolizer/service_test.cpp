#include <fcntl.h>
#include <gtest/gtest.h>
#include <sys/mman.h>

#include <random>

#include "base/file.h"
#include "base/socket.h"
#include "profiling/broker/child_process.h"
#include "profiling/stack/by_function.h"
#include "profiling/symbolizer/service/batcher.h"
#include "support/replay/test_broker.h"

namespace pmuscope {
namespace {

SymbolizerMessage some_message() {
  StackBatch batch{42};
  const uint32_t function =
      FunctionAdder(batch.profile).add({"f", "libc", FrameKind::kNative, Ownership::kOwn});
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
  test::TestBroker broker;
  MapsPoller code(system_clocks(), broker.client, {});
  const std::array<uint64_t, 1> frames = {reinterpret_cast<uint64_t>(&system_clocks)};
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

// Samples a process once. The sample is in no mapping, which does not matter to the poller.
void poll_process(MapsPoller& poller, test::TestBroker& broker, uint32_t pid, uint64_t cgroup_id,
                  uint64_t stack_start = 0) {
  const std::array<uint64_t, 1> frames = {1};
  ProfileSample taken{.sample = {.pid = pid, .time_ns = monotonic_ns(), .user_frames = frames},
                      .process = {.self = {pid, pid}, .stack_start = stack_start},
                      .cgroup_id = cgroup_id,
                      .image_id = 1,
                      .code_pages = 1};
  broker.process.note_sampled(taken.process);
  poller.update_for(taken);
}

size_t mappings_of(MapsPoller& poller, uint32_t pid) {
  const AddressSpace* space = poller.processes().spaces().find(pid, monotonic_ns());
  return space ? space->layers() : 0;
}

// A static program maps nothing more afterwards, so only the start of its stack shows the change.
TEST(MapsPoller, ASampleInTheMiddleOfAnExecDoesNotHideTheProgram) {
  test::TestBroker broker;
  MapsPoller poller(system_clocks(), broker.client, {});
  const auto pid = static_cast<uint32_t>(::getpid());
  const uint64_t stack_start = std::stoull(read_stat_field("/proc/self", StatField::kStackStart));
  poll_process(poller, broker, pid, 1, stack_start + 8);
  EXPECT_EQ(mappings_of(poller, pid), 0);
  poll_process(poller, broker, pid, 1, stack_start);
  EXPECT_GT(mappings_of(poller, pid), 0);
}

TEST(MapsPoller, TheCgroupWithTheMostMappingsGivesThemUp) {
  test::TestBroker broker;
  std::vector<std::pair<pid_t, Fd>> children;
  children.reserve(12);
  for (int i = 0; i < 12; ++i)
    children.push_back(fork_with_socket([](const Fd& /*parent*/) { ::pause(); }));
  const uint32_t modest = children[0].first;
  MapsPoller unlimited(system_clocks(), broker.client, {});
  poll_process(unlimited, broker, modest, 1);
  const size_t each = mappings_of(unlimited, modest);

  MapsPoller poller(system_clocks(), broker.client, {.mappings = 5 * each});
  for (const auto& [pid, socket] : children) {
    poll_process(poller, broker, pid, static_cast<uint32_t>(pid) == modest ? 1 : 2);
    EXPECT_EQ(mappings_of(poller, pid), each);
    EXPECT_EQ(mappings_of(poller, modest), each);
    EXPECT_LE(poller.processes().spaces().layers(), 5 * each);
  }
  for (const auto& [pid, socket] : children) end_helper(pid);
}

TEST(MapsPoller, TheCgroupWithTheMostDescriptorsGivesThemUp) {
  test::TestBroker broker;
  MapsPoller poller(system_clocks(), broker.client, {.descriptors = 4});
  std::vector<pid_t> children;
  for (int i = 0; i < 12; ++i) {
    children.push_back(fork_with_socket([](const Fd& /*parent*/) { ::pause(); }).first);
    poll_process(poller, broker, children.back(), i == 0 ? 1 : 2);
  }
  poller.forget_idle();
  const auto is_known = [&](pid_t pid) { return mappings_of(poller, pid) > 0; };
  EXPECT_EQ(std::ranges::count_if(children, is_known), 4);
  EXPECT_TRUE(is_known(children[0]));
  for (const pid_t pid : children) end_helper(pid);
}

TEST(Protocol, CarriesTheDeepestStackAndTheCostOfASample) {
  SymbolizerMessage message = some_message();
  StackBatch& batch = message.batch.value();
  batch.profile.samples[0].frames.resize(100'000);
  batch = {1, merge_by_function(batch.profile, OwnCode(batch.profile, {})), 0.25};
  std::string bytes = encode(message);
  const StackBatch taken = take_message(bytes, 2).value().batch.value();
  EXPECT_EQ(taken.profile.total().count, 7);
  EXPECT_DOUBLE_EQ(taken.sample_seconds, 0.25);
}

TEST(Protocol, ABatchThatIsTooLargeKeepsItsWeight) {
  SymbolizerMessage message = some_message();
  message.batch.value().profile.functions[0].name.resize(17 << 20, 'x');
  std::string bytes = encode(message);
  const SampleSum total = take_message(bytes, 2).value().batch.value().profile.total();
  EXPECT_EQ(total.count, 7);
  EXPECT_EQ(total.weight, 5);
}

}  // namespace
}  // namespace pmuscope
