// What the broker gives to a symbolizer, and what it refuses.

#include "profiling/broker/broker.h"

#include <elf.h>
#include <fcntl.h>
#include <gtest/gtest.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include "profiling/broker/packets.h"
#include "profiling/runtimes/remote_memory.h"
#include "support/host/temp_dir.h"
#include "support/replay/test_broker.h"

namespace pmuscope {
namespace {

using enum BrokerCall;

class BrokerRules : public testing::Test {
 protected:
  BrokerRules() {
    broker.note_sampled({.self = {pid, pid}, .uid = ::getuid()});
    process = broker.answer({.call = kDescribe, .pid = pid}, "").reply.handle;
  }

  // The start of the file that the request opens, or nothing.
  std::string content(BrokerRequest request, const std::string& path) {
    request.root = process;
    if (request.handle == 0) request.handle = process;
    const uint64_t file = broker.answer(request, path).reply.handle;
    return broker.answer({.call = kRead, .handle = file, .size = 4}, "").bytes;
  }

  static BrokerRequest mapping_of(const std::string& path) {
    struct stat status {};
    ::stat(path.c_str(), &status);
    return {.call = kOpenMapped, .device = status.st_dev, .inode = status.st_ino};
  }

  BrokerRequest noted_mapping_of(const std::string& path) {
    const BrokerRequest mapping = mapping_of(path);
    broker.note_code_file(mapping.device, mapping.inode);
    return mapping;
  }

  static std::string elf(uint16_t type) {
    return std::string(bytes_of(Elf64_Ehdr{.e_ident = {0x7f, 'E', 'L', 'F'}, .e_type = type}));
  }

  const uint32_t pid = ::getpid();
  const test::TempDir directory;
  Broker broker{{.is_continuous = true}};
  uint64_t process = 0;
};

TEST_F(BrokerRules, OnlyAProcessThatTheKernelReportedIsDescribed) {
  EXPECT_NE(broker.answer({.call = kDescribe, .pid = pid}, "").bytes.find("libc"),
            std::string::npos);
  const Broker::Answer other =
      broker.answer({.call = kDescribe, .pid = static_cast<uint64_t>(::getppid())}, "");
  EXPECT_EQ(other.reply.status, BrokerStatus::kRefused);
  EXPECT_EQ(other.bytes, "");
  EXPECT_EQ(other.reply.handle, 0);
}

TEST_F(BrokerRules, OnlyAFileThatWasMappedAsCodeIsOpenedAsSuch) {
  const std::string code = directory.write("code", elf(ET_DYN));
  const std::string other_code = directory.write("other", elf(ET_DYN));
  const BrokerRequest mapping = noted_mapping_of(code);
  EXPECT_EQ(content(mapping, code), ELFMAG);
  EXPECT_EQ(content(mapping_of(other_code), other_code), "");
  EXPECT_EQ(content(mapping, other_code), "") << "another file at the mapping's path";

  // A tenant could otherwise supply the symbols of a file that its neighbours have mapped.
  BrokerRequest elsewhere = mapping;
  ++elsewhere.device;
  BrokerRequest same_low_bits = mapping;
  same_low_bits.inode += uint64_t{1} << 32;
  for (const BrokerRequest& other : {elsewhere, same_low_bits}) {
    broker.note_code_file(other.device, other.inode);
    EXPECT_EQ(content(other, code), "");
  }
}

TEST_F(BrokerRules, AMappedFileIsReadOnlyIfItIsElfOrAJitdump) {
  for (const std::string start : {"DTiJ", "data"}) {
    const std::string path = directory.write(start, start);
    EXPECT_EQ(content(noted_mapping_of(path), path), start == "data" ? "" : start);
  }
}

TEST_F(BrokerRules, ADebugFileMustBeAnElfFileBesideItsCodeAndNoCoreDump) {
  const std::string code = directory.write("bin/code", elf(ET_DYN));
  BrokerRequest mapping = noted_mapping_of(code);
  mapping.handle = mapping.root = process;
  const BrokerRequest debug{.call = kOpenDebugFile,
                            .handle = broker.answer(mapping, code).reply.handle};
  EXPECT_EQ(content(debug, directory.write("bin/debug", elf(ET_DYN))), ELFMAG);
  EXPECT_EQ(content(debug, directory.write("bin/.debug/debug", elf(ET_DYN))), ELFMAG);
  EXPECT_EQ(content(debug, directory.write("bin/core", elf(ET_CORE))), "");
  EXPECT_EQ(content(debug, directory.write("bin/secret", "data")), "");

  const std::string elsewhere = directory.write("elsewhere", elf(ET_DYN));
  for (const std::string& path :
       {elsewhere, "/usr/lib/debug/../../.." + elsewhere, elsewhere + "2"})
    EXPECT_EQ(broker.answer(debug, path).reply.status, BrokerStatus::kRefused) << path;
}

TEST_F(BrokerRules, SourceFilesAndANativeProgramsMemoryAreOnlyForAnnotating) {
  const std::string source = directory.write("main.c", "int main;");
  EXPECT_EQ(content({.call = kOpenSource}, source), "");
  EXPECT_EQ(broker.answer({.call = kOpenMemory, .handle = process}, "").reply.handle, 0);

  Broker annotating({.annotates = true});
  annotating.note_sampled({.self = {pid, pid}, .uid = ::getuid()});
  const uint64_t handle = annotating.answer({.call = kDescribe, .pid = pid}, "").reply.handle;
  EXPECT_NE(annotating.answer({.call = kOpenSource, .handle = handle}, source).reply.handle, 0);
  EXPECT_NE(annotating.answer({.call = kOpenMemory, .handle = handle}, "").reply.handle, 0);

  Broker of_child({.annotates = true});
  of_child.note_sampled({.self = {pid + 1, pid + 1}, .parent = {pid, pid}, .uid = ::getuid()});
  const uint64_t parent = of_child.answer({.call = kDescribe, .pid = pid}, "").reply.handle;
  ASSERT_NE(parent, 0);
  EXPECT_EQ(of_child.answer({.call = kOpenSource, .handle = parent}, source).reply.handle, 0);
  EXPECT_EQ(of_child.answer({.call = kOpenMemory, .handle = parent}, "").reply.handle, 0);
}

TEST_F(BrokerRules, MemoryIsAlsoReadWhereALanguageRuntimeIsMapped) {
  const Fd library(::open(directory.write("libjvm.so", elf(ET_DYN)).c_str(), O_RDONLY | O_CLOEXEC));
  void* code = ::mmap(nullptr, 1, PROT_READ | PROT_EXEC, MAP_PRIVATE, library.get(), 0);
  ASSERT_NE(code, MAP_FAILED);
  const uint64_t memory = broker.answer({.call = kOpenMemory, .handle = process}, "").reply.handle;
  ::munmap(code, 1);

  const auto read = [&](uint64_t handle, const std::array<MemoryRange, 2>& ranges) {
    return broker.answer({.call = kReadMemory, .handle = handle}, std::string(bytes_of(ranges)));
  };
  const MemoryRange name{reinterpret_cast<uint64_t>("name"), 4};
  EXPECT_EQ(read(memory, {name, MemoryRange{0, 2}}).bytes, std::string("\1name\0\0\0", 8));
  EXPECT_EQ(read(memory, {name, MemoryRange{0, UINT64_MAX}}).reply.status, BrokerStatus::kRefused);
  EXPECT_EQ(read(process, {name, name}).reply.status, BrokerStatus::kRefused);
  // A descriptor would let the symbolizer go on reading, and wait for a tenant's page.
  EXPECT_FALSE(broker.answer({.call = kLend, .handle = memory}, "").lent);
}

TEST(BrokerClient, ABrokerThatAnswersNoPingHasHung) {
  test::TestBroker broker;
  const Time much_later = Clock::now() + std::chrono::hours(1);
  const auto ask = [&] { broker.client.call(1, {.call = kFacts}); };
  ask();
  broker.stop();
  // With no request unanswered, there is no reason to ask.
  for (int i = 0; i < 2; ++i) EXPECT_NO_THROW(broker.client.check_alive(much_later));

  BrokerTask task;
  ASSERT_FALSE(broker.client.attempt(task, ask));
  for (int i = 0; i < 2; ++i) EXPECT_NO_THROW(broker.client.check_alive(Time()));
  EXPECT_THROW(broker.client.check_alive(much_later), BrokerHasEnded);
}

}  // namespace
}  // namespace pmuscope
