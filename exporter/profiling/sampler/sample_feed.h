#pragma once

#include <chrono>
#include <memory>
#include <vector>

#include "base/cpu_list.h"
#include "profiling/sampler/records.h"
#include "profiling/sampler/sampler.h"

namespace pmuscope {

class SideBand;

// Passes every sample of a timed run to a sink, each after its process and after the mappings that
// came before it.
class SampleFeed {
 public:
  static constexpr std::chrono::milliseconds kPollInterval{100};

  // Forks, execs and mappings are watched on `cpus`. The sink must outlive this object.
  // Throws Error.
  SampleFeed(const SamplerOptions& options, const CpuList& cpus, SampleSink& sink);
  ~SampleFeed();

  // Takes a disabled event whose clock is CLOCK_MONOTONIC. Throws Error.
  void add_event(Fd event, int cpu);

  // Throws Error.
  void start();

  // Both change the rate of events that were opened with a frequency. The first is for the CPU
  // clock, and the second is for any other event.
  void set_clock_period(Duration period);
  void set_frequency(uint64_t hertz);

  // One of these is readable when there is something to pass on.
  std::vector<int> descriptors() const;

  // Passes on what has come, and does not wait. Call it at least every kPollInterval.
  void poll();

  // Ends the sampling and passes on the rest.
  void stop();

  int walks_fd() const { return sampler_.walks_fd(); }
  SampleLosses losses() const;
  uint64_t unfollowed() const { return sampler_.unfollowed(); }

 private:
  void catch_up();
  void take_copied(Sample& sample);
  void empty_half(unsigned half);

  SampleSink& sink_;
  Sampler sampler_;
  std::unique_ptr<SideBand> side_band_;
  RingReader processes_;
  SampleRing copies_;
  std::vector<Fd> events_;

  uint64_t caught_up_ns_ = 0;  // the sink has all processes and changes up to this time
  uint64_t last_copy_ns_ = 0;
  uint64_t flipped_ns_ = monotonic_ns();  // when the active half of the tables became active
  bool unwinds_ = true;
};

}  // namespace pmuscope
