#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "model/samples.h"

namespace pmuscope {

// Memory that no file on disk stands behind, where a JIT compiler puts its code.
bool is_anonymous(const Mapping& mapping);

// The executable mappings in the text of /proc/PID/maps.
std::vector<Mapping> parse_maps(std::string_view text);

// What each process had mapped, as found by reading its maps at some moment.
struct MapsSnapshot {
  uint64_t time_ns = 0;
  uint32_t pid = 0;
  std::vector<Mapping> mappings;
};

// Replays forks, execs and mappings, to tell what a process had at an address at a given time.
class AddressSpaces {
 public:
  // Both may be in any order. A snapshot stands for all the time since its process's last fork or
  // exec, except where a change says otherwise.
  AddressSpaces(std::vector<MemoryChange> changes, std::vector<MapsSnapshot> snapshots);

  // Times must not decrease from call to call. The result lives as long as this object.
  const Mapping* find(uint32_t pid, uint64_t address, uint64_t time_ns);

 private:
  struct Range {
    uint64_t end = 0;
    const Mapping* mapping = nullptr;
  };
  using Space = std::map<uint64_t, Range>;  // by start; no two overlap

  void apply(const MemoryChange& change);

  // Some programs copy the middle of their code into huge pages, in place. It is still the file's.
  static const Mapping* file_copied_to(const Space& space, Space::const_iterator range);

  std::vector<MemoryChange> changes_;
  size_t applied_ = 0;
  std::unordered_map<uint32_t, std::shared_ptr<Space>> spaces_;  // shared until one side changes
};

}  // namespace pmuscope
