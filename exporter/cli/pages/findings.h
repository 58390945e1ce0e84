#pragma once

#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "cli/pages/address_samples.h"
#include "cli/pages/remedies.h"

namespace pmuscope {

// One mapping, or many small ones of a kind.
struct Finding {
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

  void add(const Finding& other);
  bool ranks_before(const Finding& other) const;
};

struct PagesReport {
  std::string target;
  HugePageHost host;
  size_t processes = 0;
  uint64_t page_table_bytes = 0;
  bool is_harmed = false;         // all its processes are better off without huge pages
  std::vector<Finding> findings;  // the first ranks highest
  std::array<bool, kAddressEvents> was_sampled{};
  double sampled_seconds = 0;
  std::vector<std::string> notes;
};

// Takes one process after another. What several of them map is counted once.
class Findings {
 public:
  // Both must outlive it.
  Findings(const PagesHost& host, const AddressSamples& samples) : host_(host), samples_(samples) {}

  void add(const ProcessMemory& process);
  PagesReport finish(std::string target);

 private:
  const PagesHost& host_;
  const AddressSamples& samples_;
  PagesReport report_;
  std::vector<Finding> all_;
  std::map<std::tuple<uint64_t, uint64_t, uint64_t>, size_t>
      shared_;  // by device, inode and offset
  size_t harmed_ = 0;
};

}  // namespace pmuscope
