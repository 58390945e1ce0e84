#pragma once

#include <memory>
#include <string>

#include "support/host/child.h"

namespace pmuscope::test {

// The hierarchy that tests use: cgroup v2 if it is mounted, else v1's cpuacct.
const std::string& test_hierarchy();

// Where cgroup v1 has this controller, or an empty string.
std::string v1_mount_of(const std::string& controller);

// A cgroup of the test's own, removed by the destructor.
class TestCgroup {
 public:
  // Under the root of a hierarchy, with this process's id in its name.
  explicit TestCgroup(const std::string& name, std::string mount = test_hierarchy());
  TestCgroup(const TestCgroup& parent, const std::string& name);
  TestCgroup(const TestCgroup&) = delete;
  ~TestCgroup();

  const std::string& path() const { return path_; }  // as the cgroup label has it
  std::string directory() const { return mount_ + path_; }
  void write(const std::string& file, const std::string& text) const;

  // The scheduler's own account, children included.
  double cpu_seconds() const;

  // Starts a program in it.
  std::unique_ptr<Child> start(const Words& command) const;

  // Starts the workload program with these steps; run also waits for it to succeed.
  std::unique_ptr<Child> start_workload(Words steps) const;
  std::unique_ptr<Child> run_workload(const Words& steps) const;

 private:
  void make() const;

  std::string mount_;
  std::string path_;
};

}  // namespace pmuscope::test
