#pragma once

#include <cstdint>
#include <vector>

#include "base/cpu_list.h"
#include "base/file.h"
#include "events/plan/plan.h"

namespace pmuscope {

// The known loop is a small workload that shows whether a counter really counts. Each iteration has
// a load and a branch. To cause TLB walks, the loop also reads kLoopPages freshly mapped pages and
// runs code from a freshly mapped page.
constexpr uint64_t kLoopIterations = 100'000;
constexpr uint64_t kLoopPages = 256;

// A trial's timeout is based on the multiplexing interval, capped at this value to keep the start
// quick.
constexpr uint32_t kMaxMultiplexingMs = 100;

// What can be learnt only by opening and running an event. Tests implement this for fake PMUs.
class Trials {
 public:
  virtual ~Trials() = default;

  // 0 if the kernel accepts the event, else the errno.
  virtual int open_error(const Encoding& encoding) = 0;

  // Whether the kernel schedules the group, given the counters that other programs hold.
  virtual bool runs(const std::vector<Encoding>& group) = 0;

  // Each member's count over the known loop; none if it could not be counted from start to end.
  virtual std::vector<uint64_t> count_known_loop(const std::vector<Encoding>& group) = 0;
};

// Tries each PMU on one of the given CPUs. Only one trial's events are open at a time.
class HostTrials : public Trials {
 public:
  HostTrials(HostPaths paths, CpuList cpus) : paths_(std::move(paths)), cpus_(std::move(cpus)) {}

  int open_error(const Encoding& encoding) override;
  bool runs(const std::vector<Encoding>& group) override;
  std::vector<uint64_t> count_known_loop(const std::vector<Encoding>& group) override;

 private:
  int cpu_for(const std::string& pmu) const;
  std::vector<uint64_t> count_once(const std::vector<Encoding>& group);

  HostPaths paths_;
  CpuList cpus_;
  bool has_waited_ = false;     // count_known_loop() retries only once
  bool has_timed_out_ = false;  // after one long timeout, later trials use the short one
};

}  // namespace pmuscope
