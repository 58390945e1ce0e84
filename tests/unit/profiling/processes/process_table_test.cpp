#include "profiling/processes/process_table.h"

#include <fcntl.h>
#include <gmock/gmock.h>

#include "base/duration.h"
#include "support/host/temp_dir.h"

namespace pmuscope {
namespace {

using testing::HasSubstr;

TEST(ProcessTable, DoesNotTakeAnotherFileAtTheSamePathNorALaterVersion) {
  const test::TempDir directory;
  const uint64_t before_ns = monotonic_ns() - 100'000'000;
  const std::string path = directory.write("library", "\177ELF");
  const uint64_t inode = facts_of(Fd(::open(path.c_str(), O_RDONLY | O_CLOEXEC))).inode;
  ProcessTable files(100);
  const auto cause = [&](Region region) { return files.file_of({}, region)->cause; };
  EXPECT_EQ(cause({{.inode = inode, .path = path}, monotonic_ns()}), "");
  EXPECT_THAT(cause({{.inode = inode + 1, .path = path}}), HasSubstr("is gone"));
  EXPECT_THAT(cause({{.inode = inode, .path = path}, before_ns}), HasSubstr("overwritten"));
}

}  // namespace
}  // namespace pmuscope
