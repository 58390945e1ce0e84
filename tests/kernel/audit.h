#pragma once

#include <cstdint>
#include <map>

#include "kernel/expect.h"

namespace pmuscope::test {

// The default events that the kernel counts for each thread, by stem. Times are in nanoseconds.
struct Counts : std::map<std::string, int64_t> {
  Counts operator+(const Counts& other) const;
  Counts operator-(const Counts& other) const;
};

// Several of the kernel's ticks.
constexpr int64_t kSomeCpuNs = 30'000'000;

// The number that follows the key in a file of the kernel.
int64_t number_after(const std::string& key, const std::string& file);

// The kernel's counts of a process. For threads and children that have ended, it has only the
// faults.
Counts counts_of(pid_t pid);

// The exporter's counts of a cgroup.
Counts counts_of(const Scrape& scrape, const TestCgroup& cgroup);

// Compares the exporter's counts of a cgroup with the kernel's counts of the one process in it.
// Both are measured from a moment when the process is stopped, so neither includes its work before
// it joined the cgroup.
class Audit {
 public:
  // Waits for the process to stop.
  Audit(Exporter& exporter, const TestCgroup& cgroup, pid_t pid);

  Counts kernels() const { return counts_of(pid_) - kernels_before_; }
  Counts ours(const Scrape& scrape) const { return counts_of(scrape, cgroup_) - ours_before_; }

  // Waits until one of the kernel's counts has grown by so much from now.
  void wait_for_more(const std::string& stem, int64_t growth) const;

  // Waits for the process to stop again, or to be a zombie. Returns the counts, which must be
  // equal.
  Counts expect_exact() const;

  // Compares the counts of a process that has ended, with all its threads and children.
  Counts expect_whole(const rusage& usage) const;

 private:
  Exporter& exporter_;
  const TestCgroup& cgroup_;
  pid_t pid_;
  Counts kernels_before_;
  Counts ours_before_;
  double cgroup_seconds_before_;
};

// A workload that is stopped before its first step, and its audit.
struct Audited {
  std::unique_ptr<Child> child;
  Audit audit;

  Audited(Exporter& exporter, const TestCgroup& cgroup, const Words& steps);

  // Each of these resumes the workload, and then compares the counts.
  Counts run_to_stop() const;
  Counts run_to_end() const;
};

}  // namespace pmuscope::test
