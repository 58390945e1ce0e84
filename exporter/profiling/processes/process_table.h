#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "profiling/processes/address_spaces.h"
#include "profiling/processes/process_runtimes.h"

namespace pmuscope {

// The model of the sampled processes: their address spaces over time, and their files and root
// directories, which it has the broker open while the processes live.
//
// Two feeds fill it, both through add_process() and add_changes(), because each is right for its
// case. `hot` passes on perf's side-band records of every fork, exec and mmap, which is the only
// way to know a process that lives for a millisecond. That costs a little at every mmap on the
// host, and no budget could limit it. So `serve` uses a MapsPoller, which reports a process again
// only when a sample shows that its code has changed.
class ProcessTable {
 public:
  enum class Feed { kSideBand, kPolls };

  // The broker's client must outlive this object, and all that it gives out.
  ProcessTable(BrokerClient& broker, Feed feed);

  // These three are as in SampleSink. add_process() has /proc read, and may throw Deferred. With
  // `is_known`, it renews the process that has the pid already.
  void add_process(const SampledProcess& process, bool is_known = false);
  void add_changes(std::vector<MemoryChange> changes);
  void forget_before(uint64_t time_ns);

  void forget(uint32_t pid) { spaces_.forget(pid); }

  const AddressSpaces& spaces() const { return spaces_; }
  ProcessFiles& files() { return files_; }
  ProcessRuntimes& runtimes() { return runtimes_; }

 private:
  // What /proc showed of a process. It is applied once the changes up to its time have arrived.
  struct ProcSnapshot {
    ProcessIdentity identity;
    std::shared_ptr<BrokerExchange> described;  // null if /proc was not read
    std::vector<Mapping> mappings;
  };
  struct Arrival {
    SampledProcess process;
    ProcSnapshot own;
    ProcSnapshot parent;
  };

  ProcSnapshot read_proc(const ProcessIdentity& identity, const Process* known,
                         uint64_t stack_start = 0);
  const std::shared_ptr<Process>& apply_snapshot(ProcSnapshot snapshot, uint64_t time_ns,
                                                 uint32_t uid);
  void look_for_moved_text(AddressSpace& space);
  void apply_arrival(Arrival arrival);

  BrokerClient& broker_;
  Feed feed_;
  ProcessFiles files_;
  ProcessRuntimes runtimes_;
  std::vector<Arrival> arrivals_;
  uint64_t swept_at_ns_ = 0;
  AddressSpaces spaces_;
};

}  // namespace pmuscope
