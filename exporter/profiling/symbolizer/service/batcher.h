#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <random>

#include "base/token_bucket.h"
#include "profiling/symbolizer/recorder.h"
#include "profiling/symbolizer/service/maps_poller.h"
#include "profiling/symbolizer/service/protocol.h"
#include "profiling/symbolizer/symbolizer.h"

namespace pmuscope {

// The CPU time of this process and of its children.
inline double symbolizer_cpu_seconds(const Clocks& clocks) {
  return clocks.cpu_seconds() + clocks.children_cpu_seconds();
}

// Unwinds samples as they arrive, and symbolizes them in batches of one cgroup. Each cgroup has a
// token bucket of CPU time. As a cgroup's bucket runs low, its samples are kept with a lower
// probability and a higher weight. When it is empty, they are counted without their stacks.
class StackBatcher {
 public:
  using Send = std::function<void(StackBatch)>;

  // The seed decides which samples are kept when not all can be.
  StackBatcher(const Clocks& clocks, uint32_t seed, Send send);
  StackBatcher(const StackBatcher&) = delete;

  void add(ProfileSample& taken);

  // Sends the batches that are due or, with `flush`, all that the budget allows. `allowance` is a
  // share of one CPU. Call it about once a second.
  void step(double allowance, bool flush);

  void send_all();

 private:
  // The CPU time that is in the buckets at first. It pays for reading files for the first time.
  static constexpr double kCgroupBurstSeconds = 0.4;
  static constexpr double kNodeBurstSeconds = 2;

  struct Cgroup {
    TokenBucket cpu_time{0, kCgroupBurstSeconds};
    std::optional<Recorder> recorder;
    std::map<SampleSlot, SampleSum> recorded;  // these sums are sent only if symbolization fails
    std::map<SampleSlot, SampleSum> over_budget;
    Time batch_began;
    Duration batch_time = std::chrono::seconds(1);
    Time last_sample;
  };

  void send_batch(uint64_t id, Cgroup& cgroup);
  void refresh_kernel_symbols();

  const Clocks& clocks_;
  std::mt19937 random_;
  Send send_;
  std::unique_ptr<MapsPoller> maps_ = std::make_unique<MapsPoller>(clocks_);
  std::map<uint64_t, Cgroup> cgroups_;
  Symbolizer symbolizer_{Symbolizer::Mode::kContinuous};
  std::optional<std::string> modules_;  // the kernel's modules when its symbols were read
  double allowance_ = 0;
  TokenBucket node_cpu_time_{0, kNodeBurstSeconds};
  double cpu_seconds_ = 0;
  Time stepped_at_ = clocks_.now();
  Time reopened_at_ = clocks_.now();
};

}  // namespace pmuscope
