#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <vector>

#include "profiling/runtimes/hotspot/java_method.h"
#include "profiling/runtimes/name_cache.h"

namespace pmuscope {

// One piece of a JVM's machine code. Only a compiled method is ever gone.
struct CodeBlob : WatchedInJvm {
  enum class Kind { kInterpreter, kMethod, kStub };
  // A place at which the compiler has recorded what is running. Each call of a method is one.
  struct Site {
    uint32_t offset;  // in the code
    uint32_t scope;
  };

  Kind kind = Kind::kStub;
  uint64_t start = 0;
  uint64_t end = 0;
  uint64_t code = 0;
  uint64_t frame_bytes = 0;     // with the return address; 0 if the size is not fixed
  uint64_t frame_complete = 0;  // the address from which the frame has that size

  // The rest is for a compiled method.
  uint64_t method = 0;
  // To deoptimize a frame, the JVM makes it return to one of these, and keeps its pc in the frame.
  std::array<uint64_t, 2> deoptimizers{};
  uint64_t original_pc_offset = 0;
  uint64_t scopes = 0;
  uint64_t metadata = 0;
  std::vector<Site> sites;
  std::map<uint32_t, std::vector<ScriptFrame>> calls;  // by scope

  // The first site at or after the address, or null.
  const Site* site_from(uint64_t address) const;
};

// The code and the methods of one JVM, as they were at a sample. Whatever is in doubt gives null.
class CodeCache {
 public:
  // Throws Unreadable.
  CodeCache(const JvmLayout& layout, RemoteMemory& memory);

  JvmTurnover& turnover() { return turnover_; }
  const pmu_walk& walk() const { return turnover_.walk(); }

  bool holds(uint64_t address) const { return address >= low_ && address < high_; }
  std::shared_ptr<CodeBlob> blob_at(uint64_t address, const RuntimeSample& sample);

  // Checks several methods in one read, which method_at() would do one by one.
  void check_methods(std::span<const uint64_t> addresses, const RuntimeSample& sample);
  std::shared_ptr<JavaMethod> method_at(uint64_t address, const RuntimeSample& sample);

  // The methods that run at a site, innermost first. Without a site, this is the blob's own method.
  const std::vector<ScriptFrame>& calls_at(const std::shared_ptr<CodeBlob>& blob,
                                           const CodeBlob::Site* site, const RuntimeSample& sample);

 private:
  struct Heap {
    uint64_t low, high, segment_map, segment_shift;
  };

  uint64_t find_blob(uint64_t address, RemoteMemory& memory) const;
  std::shared_ptr<CodeBlob> read_blob(uint64_t start, RemoteMemory& memory) const;
  void read_compiled_method(CodeBlob& blob, RemoteMemory& memory) const;
  void keep(const std::shared_ptr<CodeBlob>& blob);
  std::shared_ptr<CodeBlob> known_blob_at(uint64_t address);
  void check_blobs_of(const RuntimeSample& sample);

  JvmLayout layout_;
  JvmTurnover turnover_;
  std::vector<Heap> heaps_;
  uint64_t low_ = UINT64_MAX;
  uint64_t high_ = 0;
  NameCache<CodeBlob> blobs_;      // by start
  NameCache<JavaMethod> methods_;  // by address
};

}  // namespace pmuscope
