#include <fcntl.h>
#include <gtest/gtest.h>
#include <sys/mman.h>

#include <random>
#include <sstream>

#include "base/error.h"
#include "profiling/symbolizer/stack_reader.h"

namespace pmuscope {
namespace {

ReaderMessage some_message() {
  return {1.5, 2, 3,
          StackBatch{42,
                     {{{"app"}, {"f", "libc", StackLabel::Kind::kOwn}},
                      {{{0, 1}, 4, 5, SampleTag{1, 9}.packed()}}}}};
}

TEST(Protocol, AMessageIsTakenOnceItIsWhole) {
  const std::string whole = encode(some_message());
  std::string bytes = whole.substr(0, whole.size() - 1);
  EXPECT_FALSE(take_message(bytes, 2));
  bytes += whole.back() + encode({});
  EXPECT_EQ(encode(take_message(bytes, 2).value_or(ReaderMessage())), whole);
  EXPECT_EQ(bytes, encode({}));
}

TEST(Protocol, ADamagedMessageIsRefusedOrHasOnlyValidIndexes) {
  std::minstd_rand random(3);
  int refused = 0;
  for (int i = 0; i < 5000; ++i) {
    std::string bytes = encode(some_message());
    bytes[4 + random() % (bytes.size() - 4)] = static_cast<char>(random());
    try {
      const LabelledStacks all =
          take_message(bytes, 2).value_or(ReaderMessage()).batch.value_or(StackBatch()).stacks;
      for (const LabelledStack& stack : all.stacks) {
        ASSERT_LT(std::ranges::max(stack.labels), all.labels.size());
        ASSERT_LT(SampleTag::of(stack.tag).event, 2);
      }
    } catch (const Error&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, 1000);
}

TEST(KernelSymbols, NameOnlyWhatTheyAreSureOf) {
  std::istringstream list(
      "1000 T first\n1100 t __pfx_second\n1110 T second\n1200 T _etext\n3000 t in_module\t[m]\n"
      "3100 t last\t[m]\n3200 t bpf_prog\t[bpf]\n4000 t other\t[n]\n");
  AddressNames names({0x1005, 0x1115, 0x2000, 0x3005, 0x3205});
  EXPECT_TRUE(KernelSymbols(list).name_addresses(names));
  EXPECT_EQ(names.name_of(0x1005), "first");
  EXPECT_EQ(names.name_of(0x1115), "second");
  EXPECT_EQ(names.name_of(0x2000), "");
  EXPECT_EQ(names.name_of(0x3005), "in_module");
  EXPECT_EQ(names.name_of(0x3205), "");
}

TEST(LiveCode, FindsWhatANewProcessMapsRightAfterItsFirstSample) {
  LiveCode code(system_clocks());
  const std::array<uint64_t, 1> frames = {reinterpret_cast<uint64_t>(&reader_cpu_seconds)};
  const auto pid = static_cast<uint32_t>(::getpid());
  const Fd library(::open("/proc/self/exe", O_RDONLY | O_CLOEXEC));
  for (uint64_t pages = 1; pages <= 5; ++pages) {
    const void* mapped = ::mmap(nullptr, 1, PROT_READ | PROT_EXEC, MAP_PRIVATE, library.get(), 0);
    ASSERT_NE(mapped, MAP_FAILED);
    ProfileSample taken{.sample = {.pid = pid, .time_ns = monotonic_ns(), .user_frames = frames},
                        .process = {.self = {pid, pid}},
                        .image_id = 1,
                        .code_pages = pages};
    code.look_at(taken);
    const AddressSpace* space = code.files().spaces().find(pid, taken.sample.time_ns);
    ASSERT_NE(space, nullptr);
    EXPECT_NE(space->find(reinterpret_cast<uint64_t>(mapped), taken.sample.time_ns), nullptr)
        << pages;
  }
}

}  // namespace
}  // namespace pmuscope
