#pragma once

#include <map>
#include <string>
#include <vector>

#include "counting/kernel/bpf_programs.h"
#include "counting/kernel/hooks.h"
#include "support/host/fake_clocks.h"
#include "unit/counting/engine/fake_events.h"

namespace pmuscope::test {

// What things cost in the fake kernel, in nanoseconds. They are near those of a virtual machine.
constexpr uint64_t kCallNs = 60;
constexpr uint64_t kChargeNs = 700;
constexpr uint64_t kProgramNs = 400;
constexpr uint64_t kInterruptNs = 3000;

// A model of the BPF programs in counters.bpf.h and overflow.bpf.h. It fails the test if the
// exporter breaks a rule of bpf_programs.h. Each cgroup has one process.
class FakeBpf final : public BpfPrograms {
 public:
  static constexpr uint64_t kIdle = 0;  // in place of a cgroup's id

  struct Cpu {
    // A test sets these.
    bool online = true;
    bool busy = false;  // a program was preempted in the middle of a charge

    bool stale = false;
    pmu_flush state{};  // as the last flush gave it
    unsigned epoch = 0;
    uint64_t running = kIdle;
    bool has_waiters = false;
    uint64_t switches = 1;
    uint64_t flushes = 0;
    Time burst_start{};
    std::vector<std::shared_ptr<FakeEvent>> counters;
    CpuStats stats;
    uint64_t uncharged_ns = 0;
    uint64_t spent_ns = 0;  // the true cost of all programs and interrupts
  };

  FakeBpf(BpfOptions options, MessageHandler& handler, FakeClocks& clocks, FakeEvents& events,
          int cpus);

  // The fake kernel calls these.
  uint64_t cgroup_id(const std::string& path);
  void note_runtime(uint64_t cgroup, Duration time);
  void switch_to(Cpu& cpu, uint64_t cgroup);
  void call_hook(Cpu& cpu, pmu_hook hook, uint64_t calls);
  void request(pmu_request request) { wakes_exporter |= requests_.insert(request).second; }

  // A test sets these.
  std::map<size_t, std::function<void(const FakeEvent&)>> listeners;  // by counter
  int sweeps_to_lose = 0;
  Duration sweep_time = std::chrono::microseconds(100);

  // A test reads these.
  std::vector<Cpu> cpus;
  std::map<pmu_hook, int> attachments;
  int owner_sweeps = 0;
  bool wakes_exporter = false;

  bool has_hook(pmu_hook hook) const override;
  bool is_attached(pmu_hook hook) const override { return attached_.contains(hook); }
  void set_attached(pmu_hook hook, bool attached) override;
  bool may_detach() const override { return options_.excluded_cpus.empty(); }

  void set_counters(int cpu, const std::vector<Fd>& counters) override;
  bool sample_counter(size_t counter, const Fd& event) override;
  bool sample_tick(const Fd& timer) override;
  bool sample_queue(const Fd& timer) override;
  bool has_queue_timer() const override { return options_.has_queue_timer(); }
  void set_min_burst(uint64_t ns) override { min_burst_ = Duration(ns); }

  SharedOverflowMaps shared_overflow_maps() const override { return {}; }

  std::optional<pmu_flush_result> flush(int cpu, const pmu_flush& asked) override;
  pmu_sweep_result sweep(uint64_t flags) override;
  void sweep_exits() override {}

  unsigned epoch() const override { return epoch_; }
  void flip_epoch() override { epoch_ ^= 1; }
  bool has_writers(unsigned epoch) const override;
  size_t rows_made() const override { return rows_[epoch_].size(); }
  size_t table_rows() const override { return options_.table_rows; }
  void take_rows(unsigned epoch,
                 const std::function<void(const pmu_row_key&, Columns)>& take) override;
  void take_fallback_rows(unsigned epoch, const std::function<void(Columns)>& take) override;

  std::vector<CpuStats> stats() const override;
  uint32_t switches(int cpu) const override { return cpus.at(cpu).switches; }
  uint64_t unfollowed() const override { return 0; }
  void follow_command(pid_t /*child*/) override {}

  int message_fd() const override { return -1; }
  void read_messages() override;
  bool has_request(pmu_request request) const override { return requests_.contains(request); }
  bool take_request(pmu_request request) override { return requests_.erase(request) > 0; }
  uint64_t renew_paths() override;

 private:
  using Row = std::vector<__u64>;

  Row& row_of(unsigned epoch, uint64_t cgroup);
  void charge(Cpu& cpu, uint64_t counters, bool drop = false);
  bool attach(const Fd& event, const std::function<void(Cpu&, const FakeEvent&)>& program);
  void overflow(Cpu& cpu, size_t counter, const FakeEvent& event);

  BpfOptions options_;
  MessageHandler& handler_;
  FakeClocks& clocks_;
  FakeEvents& events_;
  std::set<pmu_hook> attached_;
  std::set<pmu_request> requests_;
  Duration min_burst_{};
  unsigned epoch_ = 0;
  std::array<std::map<uint64_t, Row>, 2> rows_;  // by epoch and cgroup
  std::array<Row, 2> fallback_;
  Row dropped_;
  std::map<uint64_t, Duration> unswept_runtime_;  // by cgroup
  std::map<std::string, uint64_t> ids_;
  uint64_t generation_ = 0;
  std::set<uint64_t> sent_ids_;  // in this generation
  std::set<uint64_t> unread_paths_;
};

}  // namespace pmuscope::test
