#pragma once

#include "profiling/continuous/profile_rates.h"
#include "unit/counting/engine/fake_node.h"

namespace pmuscope::test {

// A model of bpf/profiling/sample.bpf.c, on a started fake node that has one CPU.
class FakeSampler final : public ProfileControls {
 public:
  static constexpr uint64_t kStackCopyNs = 8000;

  FakeSampler(FakeNode& node, const std::vector<ProfiledEvent>& events)
      : node_(node), events_(events) {
    for (size_t i = 0; i < events.size(); ++i) {
      for (const size_t counter : events[i].counters) {
        node.bpf().listeners[counter] = [this, i](const FakeEvent& event) { take(i, event); };
      }
    }
  }

  // A test reads these.
  pmu_sampler_stats totals{};
  std::map<size_t, uint64_t> weights;  // by event: what its overflows stand for
  pmu_sampler_settings chosen{};

  std::vector<CpuAllowance> allowances() override { return node_.counting->budget().allowances(); }
  void request_overflows(const std::vector<OverflowRequest>& requests) override {
    node_.counting->budget().request_overflows(node_.clocks.now(), requests);
  }

  Fd open_event(size_t event, int cpu) override {
    Fd opened = events_[event].is_clock
                    ? node_.kernel.open_tick(cpu)
                    : node_.kernel.events.open(FakeEvent::Kind::kFaults, cpu,
                                               resting_period({.type = PERF_TYPE_SOFTWARE}));
    FakeEvent* found = node_.kernel.events.find(opened).get();
    found->program = [this, event, found] { take(event, *found); };
    return opened;
  }
  void set_period(const Fd& event, uint64_t period) override {
    node_.kernel.set_period(event, period);
  }
  void set_enabled(const Fd& event, bool enabled) override {
    node_.kernel.set_enabled(event, enabled);
  }

  std::vector<pmu_sampler_stats> stats() const override { return {totals}; }
  pmu_sampler_settings& settings() override { return chosen; }

 private:
  // A cgroup's stack is copied only if its last copy for this event is old enough.
  void take(size_t index, const FakeEvent& event) {
    FakeBpf::Cpu& cpu = node_.bpf().cpus[0];
    cpu.spent_ns += kCallNs + (events_[index].interrupts() ? kInterruptNs : 0);
    ++totals.overflows[index];
    totals.events[index] += event.period;
    if (cpu.running == FakeBpf::kIdle) return;
    weights[index] += event.period
                      << (events_[index].is_own_fault() ? chosen.fault_duty_shift[0] : 0);
    Time& last = copied_at_[{cpu.running, index}];
    if (node_.clocks.now() < last + Duration(chosen.copy_interval_ns)) return;
    last = node_.clocks.now();
    ++totals.samples;
    totals.ns += kStackCopyNs;
    cpu.spent_ns += kStackCopyNs;
  }

  FakeNode& node_;
  const std::vector<ProfiledEvent>& events_;
  std::map<std::pair<uint64_t, size_t>, Time> copied_at_;  // by cgroup and event
};

}  // namespace pmuscope::test
