#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "profiling/stack/architecture.h"

// What the sampler reports. A pid is as this program's pid namespace numbers it, and 0 outside.
// Times are CLOCK_MONOTONIC.
namespace pmuscope {

// A thread's registers in user space, and the top of its stack.
struct StackCopy {
  static constexpr size_t kRegisters = 32;

  uint64_t odds = 1;  // such a sample was copied with a chance of one in this many
  uint64_t pc = 0;
  std::array<uint64_t, kRegisters> registers{};  // by DWARF's numbers
  uint64_t start = 0;                            // of the copied addresses
  uint64_t end = 0;
  std::span<const uint64_t> words;    // from the start of the first page
  std::span<const uint8_t> has_page;  // for equal parts of the words: whether it could be read

  std::optional<uint64_t> word_at(uint64_t address) const {
    if (address % sizeof(uint64_t) != 0 || address < start || address >= end) return std::nullopt;
    const uint64_t page_bytes = words.size_bytes() / has_page.size();
    const uint64_t offset = address - start + start % page_bytes;
    if (has_page[offset / page_bytes] == 0) return std::nullopt;
    return words[offset / sizeof(uint64_t)];
  }
};

// The overflows that one thread had under one call stack, within a millisecond. It points
// into the sampler's memory.
struct Sample {
  uint32_t pid = 0;
  uint32_t tid = 0;
  std::string_view comm;
  std::string_view thread;
  uint64_t time_ns = 0;  // of the first
  uint64_t count = 0;
  uint64_t weight = 0;                      // the events that they stand for
  std::span<const uint64_t> kernel_frames;  // innermost first
  std::span<const uint64_t> user_frames;    // by frame pointers, so all but the first may be wrong
  bool lost_stack = false;                  // only the innermost frame was kept
  const StackCopy* copy = nullptr;
  uint64_t tag = 0;  // samples with different ones are never summed
  const Architecture* architecture = &kHostArchitecture;  // another only in a replay
};

struct ProcessIdentity {
  uint32_t pid = 0;
  uint32_t own_pid = 0;  // what getpid() tells it
  uint64_t start_ns = 0;
};

// A process of the target, reported at its first sample and at its first after each exec.
struct SampledProcess {
  ProcessIdentity self;
  ProcessIdentity parent;
  uint64_t time_ns = 0;
  uint32_t uid = 0;
  bool runs_parents_code = false;  // it has not called exec
  uint64_t stack_start = 0;        // if it is not 0, /proc is trusted only while it shows this one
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
};

// Something that changed what code a process has, whether or not it belongs to the target.
struct MemoryChange {
  enum class Kind { kFork, kExec, kMap };

  Kind kind = Kind::kMap;
  uint64_t time_ns = 0;
  uint32_t pid = 0;
  uint32_t parent_pid = 0;  // for kFork
  Mapping mapping;          // for kMap
};

// Takes what the sampler finds. A sample comes after its process, and after all earlier changes.
class SampleSink {
 public:
  virtual ~SampleSink() = default;

  virtual void add_process(const SampledProcess& process) = 0;
  // All up to now, in order of time. It follows each run of add_process(), even with none.
  virtual void add_changes(std::vector<MemoryChange> changes) = 0;
  virtual void add_sample(const Sample& sample) = 0;
  // No sample from before this time is still to come.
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
