// Compares a cgroup's memory metrics with its memory.stat, and with a workload that holds a known
// amount.

#include "kernel/audit.h"

namespace pmuscope::test {
namespace {

constexpr int64_t kMib = 1 << 20;

class Memory : public testing::Test {
 protected:
  // Returns a metric, which must lie between two readings of its key in memory.stat.
  double bytes_of(const std::string& metric, const std::string& v1_key, const std::string& v2_key) {
    const auto read = [&] {
      return number_after((v1_.empty() ? v2_key : v1_key) + " ",
                          cgroup_.directory() + "/memory.stat");
    };
    const int64_t before = read();
    const double bytes = exporter_.scrape().sum(metric, {{"cgroup", cgroup_.path()}});
    const int64_t after = read();
    EXPECT_THAT(bytes, between(std::min(before, after), std::max(before, after)));
    return bytes;
  }

  // Returns what the kernel shows for the holder under this key of smaps.
  int64_t hold(const Words& steps, const std::string& key) {
    holder_ = cgroup_.start_workload(Words{"pin=0"} + steps + Words{"stop"});
    holder_->wait_for_stop();
    return 1024 * number_after(key, "/proc/" + std::to_string(holder_->pid()) + "/smaps_rollup");
  }

 private:
  std::string v1_ = v1_mount_of("memory");
  std::string mount_ = v1_.empty() ? test_hierarchy() : v1_;
  Exporter exporter_{{"--path.cgroupfs=" + mount_}};
  TestCgroup cgroup_{"memory", mount_};
  std::unique_ptr<Child> holder_;
};

TEST_F(Memory, AnonymousBytesAreThoseThatAWorkloadHolds) {
  // The kernel keeps up to two batches of 64 pages for each CPU out of its figure.
  const int64_t batches = ::sysconf(_SC_NPROCESSORS_ONLN) * 2 * 64 * ::getpagesize();
  EXPECT_GE(hold({"hold=160"}, "Anonymous:"), 160 * kMib);
  EXPECT_GE(bytes_of("pmuscope_cgroup_memory_anon_bytes", "rss", "anon"), 160 * kMib - batches);
}

TEST_F(Memory, HugeBytesAreThoseThatAWorkloadHolds) {
  constexpr int64_t kBatch = 64 * kMib;  // Linux 5.10 adds huge pages up 32 at a time
  const int64_t huge = hold({"hold=16", "hold-huge=160"}, "AnonHugePages:");
  if (huge <= kBatch) GTEST_SKIP() << "this host gives too few transparent huge pages";
  EXPECT_GE(bytes_of("pmuscope_cgroup_memory_anon_huge_bytes", "rss_huge", "anon_thp"),
            huge - kBatch);
}

}  // namespace
}  // namespace pmuscope::test
