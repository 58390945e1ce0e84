#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <tuple>
#include <vector>

#include "profiling/processes/address_spaces.h"
#include "profiling/processes/process.h"
#include "profiling/symbols/debug_files.h"

namespace pmuscope {

// The model of the sampled processes: their address spaces over time, and their files and root
// directories, which it opens while the processes live.
//
// Two feeds fill it, both through add_process() and add_changes(), because each is right for its
// case. `hot` passes on perf's side-band records of every fork, exec and mmap, which is the only
// way to know a process that lives for a millisecond. That costs a little at every mmap on the
// host, and no budget could limit it. So `serve` uses a MapsPoller, which reports a process again
// only when a sample shows that its code has changed.
class ProcessTable {
 public:
  // `other_descriptors` is how many the rest of the program needs. With `holds_mounts`, an ended
  // container's mounts stay readable, but its volumes cannot be detached meanwhile.
  explicit ProcessTable(size_t other_descriptors, bool holds_mounts = true);

  // These three are as in SampleSink. add_process() reads /proc. With `wants_access`, it also notes
  // which files the process may read.
  void add_process(const SampledProcess& process, bool wants_access = false);
  void add_changes(std::vector<MemoryChange> changes);
  void forget_before(uint64_t time_ns);

  const AddressSpaces& spaces() const { return spaces_; }

  // The file of a region that is not anonymous. It is never null, but may hold only a cause.
  const std::shared_ptr<CodeFile>& file_of(const Process& process, Region& region);

  void refresh_runtimes(Process& process) const;
  void hold_memory(Process& process) const;

  // Finds debug files, first in the given root and then in our own.
  FileFinder finder(std::shared_ptr<const Root> root) const;

 private:
  // What /proc showed of a process. It is applied once the changes up to its time have arrived.
  struct ProcSnapshot {
    ProcessIdentity identity;
    uint64_t time_ns = 0;
    bool was_denied = false;
    std::shared_ptr<const Root> root;
    std::vector<Mapping> mappings;
  };
  struct Arrival {
    SampledProcess process;
    ProcSnapshot own;
    ProcSnapshot parent;
    std::shared_ptr<const FileAccess> access;
  };

  ProcSnapshot read_proc(const ProcessIdentity& identity, uint64_t stack_start = 0);
  std::shared_ptr<const Root> open_root(const std::string& proc_directory);
  const std::shared_ptr<Process>& apply_snapshot(ProcSnapshot snapshot, uint64_t time_ns,
                                                 uint32_t uid);
  void apply_arrival(Arrival arrival);
  void hold(Process& process, Region& region);
  std::shared_ptr<CodeFile> open_file(const Process& process, const Region& region,
                                      int descriptors);
  Fd open_mapped(const Process& process, const Mapping& mapping) const;
  std::shared_ptr<CodeFile> missing_file(const std::string& path, const std::string& cause);

  // The kernel hands out the lowest free descriptor, so its number tells how many are open.
  int descriptor_limit_;
  bool holds_mounts_;
  std::shared_ptr<const Root> own_root_;
  std::shared_ptr<CodeFile> vdso_;
  std::map<std::tuple<uint64_t, uint64_t, uint64_t>, std::weak_ptr<const Root>> roots_;
  std::map<std::pair<uint64_t, uint64_t>, std::weak_ptr<CodeFile>> files_;  // by device and inode
  std::map<std::pair<std::string, std::string>, std::shared_ptr<CodeFile>> missing_files_;
  std::vector<Arrival> arrivals_;
  uint64_t swept_at_ns_ = 0;
  AddressSpaces spaces_;
};

}  // namespace pmuscope
