#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <random>

#include "profiling/processes/naming.h"
#include "profiling/processes/recorder.h"
#include "profiling/symbolizer/credit.h"
#include "profiling/symbolizer/live_code.h"
#include "profiling/symbolizer/protocol.h"
#include "profiling/symbols/kernel_symbols.h"

namespace pmuscope {

// This process's, with that of its children.
inline double reader_cpu_seconds(const Clocks& clocks) {
  return clocks.cpu_seconds() + clocks.children_cpu_seconds();
}

// Unwinds samples as they come, and names them a cgroup at a time. Each cgroup pays for its own, so
// one that is costly to read has fewer of its samples read, and at last none.
class StackReader {
 public:
  // Takes a batch, and how many of its samples were not unwound.
  using Send = std::function<void(StackBatch, uint64_t unread)>;

  // The seed decides which samples are kept when not all can be.
  StackReader(const Clocks& clocks, uint32_t seed, Send send);
  StackReader(const StackReader&) = delete;

  void add(ProfileSample& taken);

  // Sends the batches that are due; with `hurry`, all that can be afforded. `allowance` is a share
  // of one CPU. Call it about each second.
  void step(double allowance, bool hurry);

  void send_all();

 private:
  struct Unread {
    uint64_t count = 0;
    uint64_t weight = 0;
  };
  struct Cgroup {
    Credit credit{0.4};
    std::optional<Recorder> recorder;
    std::map<uint64_t, Unread> recorded;  // by tag, in case naming fails
    std::map<uint64_t, Unread> unread;
    Time began;  // of its batch
    Duration batch_time = std::chrono::seconds(1);
    Time last_sample;
  };

  void send_batch(uint64_t id, Cgroup& cgroup);
  void read_kernel_symbols();

  const Clocks& clocks_;
  std::mt19937 random_;
  Send send_;
  std::unique_ptr<LiveCode> code_ = std::make_unique<LiveCode>(clocks_);
  std::map<uint64_t, Cgroup> cgroups_;
  std::optional<KernelSymbols> kernel_;
  std::string modules_;  // that the kernel had then
  NameSources sources_;
  double allowance_ = 0;
  Credit credit_{2};
  double cpu_seconds_ = 0;
  Time stepped_at_ = clocks_.now();
  Time renewed_at_ = clocks_.now();
};

}  // namespace pmuscope
