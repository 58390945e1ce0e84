#include <gmock/gmock.h>
#include <pthread.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include <thread>

#include "base/cpu_list.h"
#include "base/duration.h"
#include "base/error.h"
#include "base/file.h"
#include "base/host.h"
#include "base/socket.h"
#include "base/text.h"
#include "support/host/temp_dir.h"

namespace pmuscope {
namespace {

using namespace std::chrono_literals;

TEST(CpuList, ReadsRangesWithHoles) {
  EXPECT_EQ(parse_cpu_list("0-2,5, 7-8,1"), (CpuList{0, 1, 2, 5, 7, 8}));
  for (const char* bad : {"3-1", "a", "1-", "-1", "0-99999999"}) {
    EXPECT_THROW(parse_cpu_list(bad), UsageError) << bad;
  }
}

TEST(CpuList, IsolatedIsTheUnionOfBothKinds) {
  const test::TempDir sysfs;
  sysfs.write("devices/system/cpu/isolated", "2-3\n");
  for (const char* unset : {"\n", "(null)\n", "          (null)\n"}) {
    sysfs.write("devices/system/cpu/nohz_full", unset);
    EXPECT_EQ(Host{{.sysfs = sysfs.path()}}.excluded_cpus(), (CpuList{2, 3})) << unset;
  }
  sysfs.write("devices/system/cpu/nohz_full", "3,6\n");
  EXPECT_EQ(Host{{.sysfs = sysfs.path()}}.excluded_cpus(), (CpuList{2, 3, 6}));
}

TEST(Duration, ReadsPrometheusForms) {
  EXPECT_EQ(parse_duration("1h30m"), 90min);
  EXPECT_EQ(parse_duration("1.5s"), 1500ms);
  EXPECT_EQ(parse_duration("250ms"), 250ms);
  EXPECT_EQ(parse_duration("500us"), 500us);
  for (const char* bad : {"", "5", "m", "-1s", "5x", "nans", "infs", "400d"}) {
    EXPECT_THROW(parse_duration(bad), UsageError) << bad;
  }
}

TEST(Text, MendsCutAndInvalidUtf8) {
  EXPECT_EQ(valid_utf8("a\xff"
                       "b"),
            "a\uFFFDb");
  EXPECT_EQ(valid_utf8("caf\xc3"), "caf\uFFFD");
  EXPECT_EQ(valid_utf8("\xe6\x97\xa5\xe6\x9c"), "\u65E5\uFFFD");
  EXPECT_EQ(valid_utf8(""), "");
}

TEST(Text, PrintableHoldsNoControlCharacter) {
  EXPECT_EQ(printable("a\x1b[2J\n\xc2\x9b\u00E9"), "a?[2J??\u00E9");
}

TEST(Text, NearestIgnoresCase) {
  EXPECT_EQ(nearest("PAGE-FALTS", {"cycles", "page-faults"}), "page-faults");
}

TEST(File, WhatIsReadWhileServingNeverWaitsForAWriter) {
  const test::TempDir dir;
  const std::string fifo = dir.path() + "/fifo";
  ASSERT_EQ(::mkfifo(fifo.c_str(), 0600), 0);
  EXPECT_EQ(read_kernel_file(fifo), "");
  EXPECT_THAT([&] { read_regular_file(fifo, 100); },
              testing::ThrowsMessage<UsageError>(testing::HasSubstr("not a regular file")));
  EXPECT_EQ(read_regular_file(dir.write("file", "text"), 100), "text");
}

TEST(File, RefusesAnEndlessFile) { EXPECT_THROW(read_user_file("/dev/zero", 1 << 20), UsageError); }

TEST(ParseDouble, TakesOnlyAWholeTextThatIsAFiniteNumber) {
  EXPECT_EQ(parse_double("2.5"), 2.5);
  EXPECT_EQ(parse_double("1e6"), 1e6);
  for (const char* text : {"", " 1", "1x", "nan", "inf", "1e999"}) {
    EXPECT_EQ(parse_double(text), std::nullopt) << text;
  }
}

TEST(StatField, IsFoundAfterANameWithParenthesesAndSpaces) {
  std::thread([] {
    ::pthread_setname_np(::pthread_self(), "a) Z 1 (b");
    EXPECT_EQ(read_stat_field("/proc/thread-self", StatField::kState), "R");
    EXPECT_EQ(read_stat_field("/proc/thread-self", StatField::kParent),
              std::to_string(::getppid()));
  }).join();
  EXPECT_EQ(read_stat_field("/proc/0", StatField::kState), "");
}

TEST(ForkWithSocket, AChildThatThrowsExitsAndClosesItsEnd) {
  const auto [pid, socket] = fork_with_socket([](const Fd& parent) {
    send_whole(parent, "y");
    throw Error("failed");
  });
  char byte = 0;
  EXPECT_TRUE(receive_whole(socket, &byte, 1));
  EXPECT_FALSE(receive_whole(socket, &byte, 1));
  int status = 0;
  ASSERT_EQ(::waitpid(pid, &status, 0), pid);
  EXPECT_EQ(WEXITSTATUS(status), 1);
}

}  // namespace
}  // namespace pmuscope
