#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <vector>

#include "profiling/jit/jit_symbols.h"
#include "profiling/stack/profile.h"

// A JIT compiler creates code that no ELF file has symbols for, but it may list that code in a file
// for profilers. Each format of listing is one folder here and one line in jit_listing.cpp.
namespace pmuscope {

struct OpenedFile {
  File file;
  std::string cause;  // why there is no file, as a phrase after its path; empty if it is missing
};

// What a listing is told about its process. It cannot open anything by itself.
struct ListingProcess {
  ProcessIdentity identity;
  uint32_t uid = 0;
  std::function<OpenedFile()> open_perf_map = [] { return OpenedFile(); };
};

struct ListedSymbols {
  std::optional<JitSymbols> table;  // absent if the process offers no symbols in this form
  Problem why_unnamed;              // for the addresses that the table lacks
  bool is_damaged = false;          // why_unnamed describes damage, which gets a note of its own
};

// One listing of one process. Everything in it is untrusted. Any read may
// throw Deferred, and the same call then comes again.
class JitListing {
 public:
  virtual ~JitListing() = default;

  // Is called soon after a sample in JIT code, and again before read_symbols(). The process may end
  // at any time, so this is the place to open whatever read_symbols() will need.
  virtual void refresh(const ListingProcess& /*process*/) {}

  // Whether the process has written this listing.
  virtual bool exists() const { return true; }

  // A number that grows with time whenever an address may have come to hold another function.
  // Samples are summed only within one generation.
  virtual uint64_t generation(uint64_t time_ns) const = 0;

  // The process may have ended by now.
  virtual ListedSymbols read_symbols(const std::set<uint64_t>& addresses) = 0;
};

// Returns a listing if the file shows that the process has one, and otherwise null. It is called
// with each file that a sampled process maps as code, and once with null at the process's first
// sample in JIT code. A later result replaces an earlier one.
using ListingFinder = std::unique_ptr<JitListing> (*)(const std::shared_ptr<CodeFile>& file);

// The listings of one process. Each function passes the call on to all of them.
class JitListings {
 public:
  void find_in(const std::shared_ptr<CodeFile>& file);
  void refresh(const ListingProcess& process);
  bool exists() const;
  uint64_t generation(uint64_t time_ns) const;
  // In order of precedence.
  std::vector<ListedSymbols> read_symbols(const std::set<uint64_t>& addresses);

  uint64_t refreshed_at_ns() const { return refreshed_at_ns_; }

 private:
  std::map<size_t, std::unique_ptr<JitListing>> listings_;  // by position in the list of finders
  uint64_t refreshed_at_ns_ = 0;
};

}  // namespace pmuscope
