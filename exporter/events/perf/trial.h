#pragma once

#include <cstdint>
#include <vector>

#include "base/cpu_list.h"
#include "base/file.h"
#include "events/plan/plan.h"

namespace pmuscope {

// The known loop runs this many turns, each with a load and a branch. It reads this many pages
// that were never mapped before, and runs code from such a page.
constexpr uint64_t kLoopTurns = 100'000;
constexpr uint64_t kLoopPages = 256;

// Trials wait for their turn on the PMU as if no rotation were slower than this.
constexpr uint32_t kLongestTurnMs = 100;

// The questions that only running an event answers. Tests answer them for made-up PMUs.
class Trials {
 public:
  virtual ~Trials() = default;

  // 0 if the kernel accepts the event, else the errno.
  virtual int open_error(const Encoding& encoding) = 0;

  // Whether the group gets onto its PMU, beside whoever else holds counters.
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
  bool has_waited_ = false;
  bool has_starved_ = false;  // the long wait is spent in vain only once
};

}  // namespace pmuscope
