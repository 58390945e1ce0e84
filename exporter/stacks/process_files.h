#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "base/fd.h"
#include "model/samples.h"
#include "symbols/address_spaces.h"

namespace pmuscope {

// Gets hold of the sampled processes' mappings, files and root directories while they live, so
// that their code can be named after they, and their containers, are gone.
class ProcessFiles {
 public:
  ProcessFiles();

  void add(const SampledProcess& process);
  void add(MemoryChange change);

  // All that add() has learnt about mappings. Call once.
  AddressSpaces take_address_spaces();

  // Each of these is empty if the file cannot be opened.
  const Fd& mapped_file(uint32_t pid, const Mapping& mapping);
  const Fd& jit_map(uint32_t pid);  // the one that is there now, else the last that was
  Fd debug_file(uint32_t pid, const std::string& build_id) const;

  std::string jit_map_path(uint32_t pid) const;
  bool was_denied(uint32_t pid) const;
  uint64_t dropped_changes() const { return dropped_changes_; }

 private:
  struct Root {
    Fd directory;
    Fd mount_namespace;  // keeps what is mounted below the directory in place
  };
  struct Process {
    SampledProcess identity;
    bool sampled = false;
    bool denied = false;
    std::shared_ptr<const Root> root;
    Fd jit_map;
  };

  void capture(uint32_t pid);
  void hold(uint32_t pid, const Mapping& mapping);
  std::shared_ptr<const Root> open_root(const std::string& proc_directory);
  const Fd& root_of(uint32_t pid) const;

  std::shared_ptr<const Root> own_root_;
  std::map<std::tuple<uint64_t, uint64_t, uint64_t>, std::shared_ptr<const Root>> roots_;
  std::unordered_map<uint32_t, Process> processes_;
  std::map<std::pair<uint64_t, uint64_t>, Fd> files_;  // by device and inode
  size_t open_files_ = 0;
  std::vector<MemoryChange> changes_;
  std::vector<MapsSnapshot> snapshots_;
  size_t history_bytes_ = 0;
  uint64_t dropped_changes_ = 0;
};

}  // namespace pmuscope
