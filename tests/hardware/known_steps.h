#pragma once

#include <sys/socket.h>

#include <array>

#include "accuracy/bounds.h"
#include "base/fd.h"
#include "workloads/known_work.h"

namespace pmuscope::test {

// tlb_workload in a cgroup of its own. It waits before and after its steps, so that two scrapes
// can hold the steps and nothing else.
class KnownSteps {
 public:
  KnownSteps(const std::string& name, long steps, Words arguments) : cgroup_(name) {
    std::array<int, 2> ends{};
    require(::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) == 0, "socketpair");
    input_ = Fd(ends[0]);
    const Fd childs_end(ends[1]);
    arguments.insert(arguments.begin(),
                     {built("tlb_workload"), "--wait", "--count=" + std::to_string(steps)});
    child_ = std::make_unique<Child>(arguments, [&] {
      join(cgroup_.directory() + "/cgroup.procs");
      ::dup2(childs_end.get(), STDIN_FILENO);
    });
    child_->wait_for_output("ready");
  }

  void start() const { require(::send(input_.get(), "\n", 1, MSG_NOSIGNAL) == 1, "send"); }
  void finish() const { child_->wait_for_output("done"); }
  bool is_done() const { return child_->output().ends_with("done"); }
  const std::string& path() const { return cgroup_.path(); }

 private:
  TestCgroup cgroup_;
  Fd input_;
  std::unique_ptr<Child> child_;
};

// What the exporter counted while some workloads ran side by side.
class Counted {
 public:
  Counted(
      Exporter& exporter, const std::vector<const KnownSteps*>& workloads,
      const std::function<void()>& meanwhile = [] {})
      : before_(exporter.scrape()) {
    for (const KnownSteps* workload : workloads) workload->start();
    meanwhile();
    for (const KnownSteps* workload : workloads) workload->finish();
    after_ = exporter.scrape();
  }

  double cgroup(const std::string& stem, const KnownSteps& workload) const {
    return increase("pmuscope_cgroup_" + stem + "_total", {{"cgroup", workload.path()}});
  }

  double process(const std::string& stem, const KnownSteps& workload) const {
    return increase("pmuscope_process_" + stem + "_total",
                    {{"cgroup", workload.path()}, {"comm", "tlb_workload"}});
  }

  double coverage(const std::string& group, const KnownSteps& workload) const {
    return increase("pmuscope_cgroup_counted_seconds_total",
                    {{"cgroup", workload.path()}, {"group", group}}) /
           cgroup("cpu_seconds", workload);
  }

  double increase(const std::string& family, const LabelMap& labels = {}) const {
    return after_.sum(family, labels) - before_.sum(family, labels);
  }

 private:
  Scrape before_;
  Scrape after_;
};

}  // namespace pmuscope::test
