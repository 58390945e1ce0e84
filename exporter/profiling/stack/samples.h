#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "bpf/profiling/walk_abi.h"
#include "profiling/stack/architecture.h"

// What the sampler reports, before any unwinding. Pids are those of this program's pid namespace,
// and a process outside that namespace has pid 0. Times are CLOCK_MONOTONIC.
namespace pmuscope {

// A thread's user-space registers and the top of its stack, copied at a sample.
struct StackCopy {
  static constexpr size_t kRegisters = 32;

  // The goroutine that the thread runs or works for.
  struct Go {
    bool is_known = false;  // the thread is Go's, and was recognized as such
    // On the goroutine's own stack, this is the thread's stack pointer. On the system stack, the
    // three are what the goroutine has saved. They are 0 if there is no goroutine.
    uint64_t sp = 0;
    uint64_t pc = 0;
    uint64_t link = 0;
  };

  uint64_t inverse_probability = 1;  // one in this many such samples had its stack copied
  uint64_t pc = 0;
  std::array<uint64_t, kRegisters> registers{};  // indexed by DWARF register number
  uint64_t thread_pointer = 0;
  uint64_t start = 0;  // the range of addresses that was copied
  uint64_t end = 0;
  // A part of the stack that the thread has left for Go's system stack or a signal's stack.
  uint64_t outer_start = 0;
  uint64_t outer_end = 0;
  Go go;
  // Whole pages: those of the first range, and then those of the outer range.
  std::span<const uint64_t> words;
  std::span<const uint8_t> has_page;  // for each page of `words`: whether it could be read

  bool is_inner(uint64_t address) const { return address >= start && address < end; }
  bool is_outer(uint64_t address) const { return address >= outer_start && address < outer_end; }

  uint64_t page_bytes() const { return words.size_bytes() / has_page.size(); }
  uint64_t pages_of(uint64_t from, uint64_t to) const {
    return to > from ? (to - 1) / page_bytes() - from / page_bytes() + 1 : 0;
  }
  uint64_t used_pages() const { return pages_of(start, end) + pages_of(outer_start, outer_end); }

  std::optional<uint64_t> word_at(uint64_t address) const {
    const bool in_first = is_inner(address);
    if (address % sizeof(uint64_t) != 0 || (!in_first && !is_outer(address))) return std::nullopt;
    const uint64_t from = in_first ? start : outer_start;
    const uint64_t offset =
        (in_first ? 0 : pages_of(start, end) * page_bytes()) + address - from + from % page_bytes();
    if (offset >= words.size_bytes() || has_page[offset / page_bytes()] == 0) return std::nullopt;
    return words[offset / sizeof(uint64_t)];
  }
};

// The frames that the sampler found by a runtime's walk; see bpf/profiling/walk_abi.h.
struct WalkedFrames {
  bool has_walk = false;  // the sampler had a walk for the process
  bool is_whole = false;
  uint64_t detail = 0;
  std::span<const pmu_script_frame> frames;  // innermost first
};

// On all our architectures the kernel has the upper half of the address space.
constexpr bool is_kernel_address(uint64_t address) { return address >> 63 != 0; }

// One or more counter overflows of one thread with the same call stack, within a millisecond. The
// views point into the sampler's memory. A sample from inside a KVM guest has no frames.
struct Sample {
  uint32_t pid = 0;
  uint32_t tid = 0;
  std::string_view comm;
  std::string_view thread;
  uint64_t time_ns = 0;  // of the first overflow
  uint64_t count = 0;
  uint64_t weight = 0;                      // the number of events that the overflows stand for
  std::span<const uint64_t> kernel_frames;  // innermost first
  std::span<const uint64_t> user_frames;    // by frame pointers, so all but the first may be wrong
  // For a precise event: the instruction that caused it, if the interrupt came at a later one.
  uint64_t precise_address = 0;
  bool lost_stack = false;  // only the innermost frame was kept
  bool is_urgent = false;   // what its frames point to may soon be gone
  const StackCopy* copy = nullptr;
  WalkedFrames walked;                                    // only a sample with a copy has any
  const Architecture* architecture = &kHostArchitecture;  // differs only in a test's replay
};

struct ProcessIdentity {
  uint32_t pid = 0;
  uint32_t own_pid = 0;  // what getpid() returns in the process
  uint64_t start_ns = 0;
};

// A process of the target, reported at its first sample and at its first sample after each exec.
struct SampledProcess {
  ProcessIdentity self;
  ProcessIdentity parent;
  uint64_t time_ns = 0;
  uint32_t uid = 0;
  bool runs_parents_code = false;  // the process has forked and has not called exec
  uint64_t stack_start = 0;  // unless 0, /proc is trusted only while it shows the same stack start
};

// A sample of `serve --profile`.
struct ProfileSample {
  Sample sample;
  SampledProcess process;
  uint64_t cgroup_id = 0;
  uint32_t event = 0;
  uint64_t image_id = 0;    // the same from one exec of the process to the next
  uint64_t code_pages = 0;  // changes when it maps or unmaps code
};

// A range of executable memory.
struct Mapping {
  uint64_t start = 0;
  uint64_t end = 0;
  uint64_t file_offset = 0;
  uint64_t device = 0;
  uint64_t inode = 0;
  std::string path;
  bool is_moved_text = false;  // anonymous huge pages that hold a copy of this part of the file

  bool operator==(const Mapping&) const = default;
};

// A fork, an exec or a new executable mapping, in any process on the host.
struct MemoryChange {
  enum class Kind { kFork, kExec, kMap };

  Kind kind = Kind::kMap;
  uint64_t time_ns = 0;
  uint32_t pid = 0;
  uint32_t parent_pid = 0;  // for kFork
  Mapping mapping;          // for kMap
};

// Receives what the sampler finds. A sample arrives after its process and after all earlier
// changes.
class SampleSink {
 public:
  virtual ~SampleSink() = default;

  virtual void add_process(const SampledProcess& process) = 0;
  // Takes all changes so far, in order of time. It must be called after each series of calls to
  // add_process(), even if there are no changes.
  virtual void add_changes(std::vector<MemoryChange> changes) = 0;
  virtual void add_sample(const Sample& sample) = 0;
  // Promises that no sample from before this time is still to come.
  virtual void forget_before(uint64_t time_ns) = 0;
};

struct SampleLosses {
  uint64_t samples = 0;          // a table was full, or the kernel gave no address
  uint64_t stacks = 0;           // samples that kept only their innermost frame
  uint64_t memory_changes = 0;   // forks, execs and mappings that were missed
  uint64_t throttles = 0;        // times that the kernel paused sampling on a CPU
  double throttled_seconds = 0;  // summed over the CPUs
};

}  // namespace pmuscope
