#include "kernel/audit.h"

#include <cmath>
#include <sstream>

#include "base/error.h"
#include "base/file.h"
#include "workloads/known_work.h"

namespace pmuscope::test {
namespace {

int64_t to_ns(double seconds) { return std::llround(seconds * 1e9); }

// Returns the system time as the kernel recorded it, which getrusage would scale. It is the
// difference of the process's profiling and virtual clocks, for which libc has no names.
int64_t system_ns_of(pid_t pid) {
  const clockid_t user_and_system = ~pid * 8;
  return to_ns(seconds_on(user_and_system) - seconds_on(user_and_system + 1));
}

}  // namespace

Counts Counts::operator+(const Counts& other) const {
  Counts sum = *this;
  for (const auto& [stem, count] : other) sum[stem] += count;
  return sum;
}

Counts Counts::operator-(const Counts& other) const {
  Counts difference = *this;
  for (const auto& [stem, count] : other) difference[stem] -= count;
  return difference;
}

int64_t number_after(const std::string& key, const std::string& file) {
  const std::string text = "\n" + read_kernel_file(file).value();
  const size_t at = text.find("\n" + key);
  if (at == std::string::npos) throw Error(file + " has no " + key);
  return std::stoll(text.substr(at + 1 + key.size()));
}

Counts counts_of(pid_t pid) {
  const std::string stat = read_kernel_file("/proc/" + std::to_string(pid) + "/stat").value();
  std::istringstream after_name(stat.substr(stat.rfind(')') + 1));
  const Words fields(std::istream_iterator<std::string>(after_name), {});
  const auto with_children = [&](size_t at) {
    return std::stoll(fields.at(at)) + std::stoll(fields.at(at + 1));
  };
  constexpr size_t kMinorFaults = 7;
  constexpr size_t kMajorFaults = 9;

  Counts counts;
  counts["major_faults"] = with_children(kMajorFaults);
  counts["page_faults"] = with_children(kMinorFaults) + with_children(kMajorFaults);
  counts["system_seconds"] = system_ns_of(pid);
  for (const std::string& thread : threads_of(pid)) {
    int64_t running_ns = 0;
    int64_t waiting_ns = 0;
    std::ifstream(thread + "/schedstat") >> running_ns >> waiting_ns;
    counts["cpu_seconds"] += running_ns;
    counts["runqueue_wait_seconds"] += waiting_ns;
    const int64_t preemptions = number_after("nonvoluntary_ctxt_switches:", thread + "/status");
    counts["preemptions"] += preemptions;
    counts["context_switches"] +=
        preemptions + number_after("voluntary_ctxt_switches:", thread + "/status");
  }
  return counts;
}

Counts counts_of(const Scrape& scrape, const TestCgroup& cgroup) {
  Counts counts;
  for (const char* stem : {"page_faults", "major_faults", "context_switches", "preemptions"}) {
    counts[stem] = std::llround(scrape.cgroup(stem, cgroup.path()));
  }
  for (const char* stem : {"cpu_seconds", "system_seconds", "runqueue_wait_seconds"}) {
    counts[stem] = to_ns(scrape.cgroup(stem, cgroup.path()));
  }
  return counts;
}

Audit::Audit(Exporter& exporter, const TestCgroup& cgroup, pid_t pid)
    : exporter_(exporter), cgroup_(cgroup), pid_(pid) {
  wait_until_stopped(pid);
  kernels_before_ = counts_of(pid);
  ours_before_ = counts_of(exporter.scrape(), cgroup);
  cgroup_seconds_before_ = cgroup.cpu_seconds();
}

void Audit::wait_for_more(const std::string& stem, int64_t growth) const {
  const int64_t goal = kernels().at(stem) + growth;
  wait_until("more " + stem, [&] { return kernels().at(stem) >= goal; });
}

Counts Audit::expect_exact() const {
  wait_until_stopped(pid_);
  Counts counts = ours(exporter_.scrape());
  EXPECT_EQ(counts, kernels()) << cgroup_.path();
  return counts;
}

Counts Audit::expect_whole(const rusage& usage) const {
  Counts counts = ours(exporter_.scrape());
  EXPECT_EQ(counts.at("page_faults"), faults_of(usage) - kernels_before_.at("page_faults"));
  // A thread runs on for a moment after its exit is traced. That time is lost if the kernel does
  // not report the thread's freeing to tracers. The cgroup's own statistics have all of it, in
  // microseconds.
  constexpr int64_t kRoundingNs = 1000;
  EXPECT_THAT(counts.at("cpu_seconds"),
              between(1, to_ns(cgroup_.cpu_seconds() - cgroup_seconds_before_) + kRoundingNs));
  return counts;
}

Audited::Audited(Exporter& exporter, const TestCgroup& cgroup, const Words& steps)
    : child(cgroup.start_workload(Words{"stop"} + steps)), audit(exporter, cgroup, child->pid()) {}

Counts Audited::run_to_stop() const {
  child->resume();
  return audit.expect_exact();
}

Counts Audited::run_to_end() const {
  child->resume();
  EXPECT_EQ(child->wait(), 0) << child->output();
  return audit.expect_whole(child->usage());
}

}  // namespace pmuscope::test
