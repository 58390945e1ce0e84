#pragma once

#include <gmock/gmock.h>

#include <numeric>

#include "counting/engine/counting.h"
#include "events/plan/builtin_events.h"
#include "unit/counting/engine/fake_kernel.h"
#include "workloads/names.h"

namespace pmuscope::test {

using namespace std::chrono_literals;

// Switches a second on one CPU. The budget pays for reading the counters at the first rate, for
// only the call of the hook at the second, and for neither at the third.
constexpr double kCalm = 1000;
constexpr double kBusy = 40'000;
constexpr double kStorm = 400'000;

// Two cgroups that share a CPU. The first causes three quarters of the events.
inline Load pair_of(const std::string& first, const std::string& second, double switches) {
  return {{{first, 0.5, 3e6}, {second, 0.5, 1e6}}, {{PMU_HOOK_SWITCH, switches}}};
}

// The real Counting on a fake kernel. Set the options, the plan and the kernel, then call start().
struct FakeNode {
  // Indices of the plan's events.
  static constexpr size_t kCpuTime = 0;
  static constexpr size_t kCounted = 2;

  explicit FakeNode(int cpus = 2, uint32_t seed = 1) : kernel(clocks, cpus, seed), random(seed) {}

  void start() {
    counting.emplace(Environment{kernel, clocks, random}, options, plan, PMU_V2,
                     options.host.cpus_to_exclude.value_or(CpuList()));
    next_step = clocks.now();
  }

  // As the engine's thread does, it calls step() when that is due or the programs ask.
  void run(Duration time) {
    for (const Time end = clocks.now() + time; clocks.now() < end;) {
      if (std::exchange(bpf().wakes_exporter, false) || clocks.now() >= next_step) {
        next_step = counting->step();
      } else {
        kernel.run_until(std::min(end, next_step));
      }
    }
  }

  // Every scrape checks that no series has fallen since the last.
  const Report& scrape() {
    const Time now = counting->gather();
    CgroupFacts facts;
    for (const SharedLabel& label : counting->ledger().cgroups_to_name(0)) {
      facts.names[label] = std::make_shared<CgroupNames>(names_from_path(label->text));
    }
    const Report before = std::exchange(report, counting->report(now, facts));
    for (const CgroupTotals& cgroup : before.snapshot.cgroups) {
      for (const size_t event : {kCpuTime, kCounted}) {
        EXPECT_GE(shown(cgroup.path, event), cgroup.totals.events[event].value_or(0));
      }
    }
    return report;
  }

  // These read the last scrape.
  double shown(const std::string& path, size_t event = kCounted) const {
    const auto found = std::ranges::find(report.snapshot.cgroups, path, &CgroupTotals::path);
    return found == report.snapshot.cgroups.end() ? 0 : found->totals.events[event].value_or(0);
  }
  double missing(const std::string& path) { return kernel.truth[path].events - shown(path); }
  double missing_on_node() const {
    double all = 0;
    for (const auto& [path, known] : kernel.truth) all += known.events;
    return all - report.snapshot.node.events[kCounted].value_or(0);
  }

  // Scrapes, and expects that a cgroup has all its work and no other's.
  void expect_exact(const std::string& path) {
    scrape();
    EXPECT_GT(shown(path), 0) << path;
    EXPECT_EQ(missing(path), 0) << path;
    EXPECT_EQ(shown(path, kCpuTime), kernel.truth[path].cpu_ns) << path;
  }

  // The same for the next second alone, whatever came before.
  void expect_exact_from_now(const std::string& path) {
    scrape();
    const double shown_before = shown(path);
    const double missing_before = missing(path);
    run(1s);
    scrape();
    EXPECT_GT(shown(path), shown_before) << path;
    EXPECT_EQ(missing(path), missing_before) << path;
  }

  // Runs, and returns the share of a CPU that the programs really took meanwhile.
  double cost_of_running(Duration time, int cpu) {
    const uint64_t before = bpf().cpus[cpu].spent_ns;
    run(time);
    return static_cast<double>(bpf().cpus[cpu].spent_ns - before) * 1e-9 / to_seconds(time);
  }

  FakeBpf& bpf() const { return *kernel.bpf; }
  uint64_t mode(int cpu) const { return bpf().cpus[cpu].state.mode; }
  double calls(int cpu, pmu_hook hook) const {
    return static_cast<double>(bpf().cpus[cpu].stats.totals.hooks[hook].calls);
  }

  FakeClocks clocks;
  FakeKernel kernel;
  std::minstd_rand random;
  EngineOptions options{.process_by = PMU_BY_NONE, .table_rows = 1024};
  Plan plan{.events = {{.builtin = builtin_with_stem("cpu_seconds"),
                        .thread_counts = {ThreadCount::kRuntime}},
                       {.builtin = builtin_with_stem("runqueue_wait_seconds"),
                        .thread_counts = {ThreadCount::kWait}},
                       {.name = "dtlb-walks", .stem = "dtlb_walks", .counters = {0}, .group = 0}},
            .counters = {{{{.type = PERF_TYPE_RAW}}, 0}},
            .groups = {"0"}};
  std::optional<Counting> counting;
  Time next_step;
  Report report;
};

}  // namespace pmuscope::test
