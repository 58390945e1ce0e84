#pragma once

#include <chrono>
#include <memory>
#include <vector>

#include "base/cpu_list.h"
#include "base/fd.h"
#include "model/samples.h"
#include "probe/target.h"

namespace pmuscope {

struct SamplerOptions {
  Target target;
  pmu_hierarchy hierarchy = PMU_V2;
  CpuList cpus;  // on which forks, execs and mappings are watched
  bool with_stacks = false;
};

// Counts where the target is whenever one of the given perf events overflows.
class Sampler {
 public:
  struct News {
    std::vector<MemoryChange> changes;
    std::vector<SampledProcess> processes;
  };

  // Throws Error.
  explicit Sampler(const SamplerOptions& options);
  ~Sampler();

  // Enables the events. Throws Error.
  void start(std::vector<Fd> events);
  void stop();

  // One of these is readable when there is news.
  std::vector<int> descriptors() const;

  // Does not wait. Call it at least every kPollInterval, as it also empties the kernel's tables.
  News poll();
  static constexpr std::chrono::milliseconds kPollInterval{100};

  // Call after stop(), once.
  std::vector<Sample> take_samples();
  SampleLosses losses() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace pmuscope
