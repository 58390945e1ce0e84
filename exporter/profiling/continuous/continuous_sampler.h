#pragma once

#include <mutex>

#include "base/control_thread.h"
#include "counting/engine/engine.h"
#include "profiling/continuous/profile_rates.h"
#include "profiling/sampler/records.h"
#include "profiling/sampler/sampler.h"

namespace pmuscope {

// The sampler of `serve --profile`, with the thread that adjusts its rates. Any thread may call it.
class ContinuousSampler final : private ProfileControls {
 public:
  // Loads the programs and opens the events of --profile.events. The engine was made from
  // `options`, with shares_overflows set, and must outlive this object. Throws UsageError or Error.
  ContinuousSampler(Engine& engine, const EngineOptions& options, const std::string& event_list);

  void start();

  const std::vector<ProfiledEvent>& events() const { return events_; }
  int samples_fd() const { return sampler_.samples_fd(); }
  int notices_fd() const { return sampler_.notices_fd(); }
  int walks_fd() const { return sampler_.walks_fd(); }
  // A new broker knows of no process, and so needs this.
  void report_processes_again() { ++sampler_.settings().broker_number; }
  uint64_t lost_samples() const { return sampler_.lost_samples(); }

  // These three are as in ProfileRates.
  double charge_symbolizer(double seconds);
  void note_sample_cost(uint64_t cgroup_id, double seconds);
  double kernel_seconds();

 private:
  std::vector<CpuAllowance> allowances() override { return engine_.allowances(); }
  void request_overflows(const std::vector<OverflowRequest>& requests) override {
    engine_.request_overflows(requests);
  }
  Fd open_event(size_t event, int cpu) override;
  void set_period(const Fd& event, uint64_t period) override {
    pmuscope::set_period(event, period);
  }
  void set_enabled(const Fd& event, bool enabled) override {
    pmuscope::set_enabled(event, enabled);
  }
  std::vector<pmu_sampler_stats> stats() const override { return sampler_.stats(); }
  pmu_sampler_settings& settings() override { return sampler_.settings(); }
  void set_sample_cost(uint64_t cgroup_id, uint32_t cost) override {
    sampler_.set_sample_cost(cgroup_id, cost);
  }

  Engine& engine_;
  HostPaths paths_;
  std::vector<ProfiledEvent> events_;
  Sampler sampler_;
  RingReader bursts_;
  bool saw_burst_ = false;

  std::mutex mutex_;
  ProfileRates rates_;
  ControlThread thread_;
};

}  // namespace pmuscope
