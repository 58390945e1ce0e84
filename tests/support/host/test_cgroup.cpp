#include "support/host/test_cgroup.h"

#include <gtest/gtest.h>
#include <sys/stat.h>

#include <fstream>

#include "base/error.h"
#include "base/file.h"
#include "workloads/known_work.h"

namespace pmuscope::test {

const std::string& test_hierarchy() {
  static const std::string mount = [] {
    for (const std::string candidate : {"/sys/fs/cgroup", "/sys/fs/cgroup/unified",
                                        "/sys/fs/cgroup/cpu,cpuacct", "/sys/fs/cgroup/cpuacct"}) {
      if (::access((candidate + "/cgroup.procs").c_str(), W_OK) == 0) return std::string(candidate);
    }
    throw Error("these tests need root and a cgroup hierarchy under /sys/fs/cgroup");
  }();
  return mount;
}

std::string v1_mount_of(const std::string& controller) {
  const std::string own = "/sys/fs/cgroup/" + controller;
  const std::string shared = controller.starts_with("cpu") ? "/sys/fs/cgroup/cpu,cpuacct" : own;
  for (const std::string& mount : {own, shared}) {
    if (::access((mount + "/tasks").c_str(), F_OK) == 0) return mount;
  }
  return "";
}

TestCgroup::TestCgroup(const std::string& name, std::string mount)
    : mount_(std::move(mount)), path_("/pmuscope-test-" + std::to_string(::getpid()) + "-" + name) {
  make();
}

TestCgroup::TestCgroup(const TestCgroup& parent, const std::string& name)
    : mount_(parent.mount_), path_(parent.path_ + "/" + name) {
  make();
}

void TestCgroup::make() const {
  if (::mkdir(directory().c_str(), 0755) != 0) throw system_failure("make " + directory(), errno);
}

TestCgroup::~TestCgroup() {
  // A process that was killed takes a moment to leave.
  EXPECT_NO_THROW(wait_until(
      "an empty cgroup", [this] { return ::rmdir(directory().c_str()) == 0 || errno != EBUSY; }));
}

void TestCgroup::write(const std::string& file, const std::string& text) const {
  if (!(std::ofstream(directory() + "/" + file) << text << std::flush)) {
    throw system_failure("write " + file, errno);
  }
}

double TestCgroup::cpu_seconds() const {
  if (const auto ns = read_kernel_file(directory() + "/cpuacct.usage")) return std::stod(*ns) / 1e9;
  const std::string stat = read_kernel_file(directory() + "/cpu.stat").value();
  return std::stod(stat.substr(stat.find(' ', stat.find("usage_usec")))) / 1e6;
}

std::unique_ptr<Child> TestCgroup::start(const Words& command) const {
  const std::string procs = directory() + "/cgroup.procs";
  return std::make_unique<Child>(command, [&procs] { join(procs); });
}

std::unique_ptr<Child> TestCgroup::start_workload(Words steps) const {
  steps.insert(steps.begin(), built("workload"));
  return start(steps);
}

std::unique_ptr<Child> TestCgroup::run_workload(const Words& steps) const {
  std::unique_ptr<Child> child = start_workload(steps);
  EXPECT_EQ(child->wait(), 0) << child->output();
  return child;
}

}  // namespace pmuscope::test
