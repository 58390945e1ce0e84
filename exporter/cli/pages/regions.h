#pragma once

#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "cli/pages/address_samples.h"
#include "cli/pages/remedies.h"

namespace pmuscope {

// One row of the report: a mapping, or the sum of many small mappings of one kind.
struct MemoryRegion {
  uint32_t pid = 0;
  uint64_t start = 0;
  size_t mappings = 1;
  MemoryKind kind = MemoryKind::kHeap;
  std::string name;
  uint64_t resident = 0;
  uint64_t huge = 0;
  Reason reason = Reason::kHuge;
  Remedy remedy;
  AddressCounts counts{};

  void add(const MemoryRegion& other);
  bool ranks_before(const MemoryRegion& other) const;
};

struct PagesReport {
  std::string target;
  HugePageHost host;
  size_t processes = 0;
  uint64_t page_table_bytes = 0;
  bool should_avoid_huge_pages = false;  // true if that holds for all its processes
  std::vector<MemoryRegion> regions;     // highest rank first
  std::array<bool, kAddressEvents> was_sampled{};
  double sampled_seconds = 0;
  std::vector<std::string> notes;
};

// Builds a report from one process after another. Memory that several of them map is counted once.
class RegionCollector {
 public:
  // Both arguments must outlive this object.
  RegionCollector(const PagesHost& host, const AddressSamples& samples)
      : host_(host), samples_(samples) {}

  void add(const ProcessMemory& process);
  PagesReport finish(std::string target);

 private:
  const PagesHost& host_;
  const AddressSamples& samples_;
  PagesReport report_;
  std::vector<MemoryRegion> all_;
  // The index in all_ of each shared mapping, by its device, inode and offset.
  std::map<std::tuple<uint64_t, uint64_t, uint64_t>, size_t> shared_;
  size_t redis_processes_ = 0;
};

}  // namespace pmuscope
