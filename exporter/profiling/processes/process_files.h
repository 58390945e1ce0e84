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

// Gets hold of the sampled processes' mappings, files and root directories while they live.
class ProcessFiles {
 public:
  // `other_descriptors` is how many the rest of the program needs. With `holds_mounts`, all that a
  // container had mounted stays so after its end, which keeps its volumes from being detached.
  explicit ProcessFiles(size_t other_descriptors, bool holds_mounts = true);

  // As in SampleSink. With `wants_access`, it also notes what the process may read.
  void add_process(const SampledProcess& process, bool wants_access = false);
  void add_changes(std::vector<MemoryChange> changes);
  void forget_before(uint64_t time_ns);

  const AddressSpaces& spaces() const { return spaces_; }

  // Never null, but it may have only a cause. The region is not anonymous.
  const std::shared_ptr<CodeFile>& file_of(const Process& process, Region& region);

  // Opens the perf map that is there now, and notes its size. Otherwise the last one is kept.
  void look_at_jit_map(Process& process);
  void hold_memory(Process& process) const;

  // For debug files, which must match their program. It looks in that root, and then in our own.
  FileFinder finder(std::shared_ptr<const Root> root) const;

 private:
  // What /proc showed of a process, until the changes up to then have come.
  struct Look {
    ProcessIdentity identity;
    uint64_t time_ns = 0;
    bool was_denied = false;
    std::shared_ptr<const Root> root;
    std::vector<Mapping> mappings;
  };
  struct Arrival {
    SampledProcess process;
    Look own;
    Look parent;
    std::shared_ptr<const FileAccess> access;
  };

  Look look_at(const ProcessIdentity& identity, uint64_t stack_start = 0);
  std::shared_ptr<const Root> open_root(const std::string& proc_directory);
  const std::shared_ptr<Process>& settle(Look look, uint64_t time_ns, uint32_t uid);
  void settle(Arrival arrival);
  void hold(Process& process, Region& region);
  std::shared_ptr<CodeFile> open_file(const Process& process, const Region& region,
                                      int descriptors);
  Fd open_mapped(const Process& process, const Mapping& mapping) const;
  std::shared_ptr<CodeFile> missing_file(const std::string& path, const std::string& cause);

  // Descriptors are numbered from the lowest free one, so a number tells how many are open.
  int most_descriptors_;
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
