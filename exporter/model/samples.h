#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

// What the sampler reports. A pid is as this program's pid namespace numbers it, and 0 outside.
// Times are CLOCK_MONOTONIC.
namespace pmuscope {

// The overflows that one process had at one address, under one call stack.
struct Sample {
  uint32_t pid = 0;
  std::string comm;
  uint64_t first_ns = 0;
  uint64_t count = 0;
  uint64_t weight = 0;           // the events that they stand for
  std::vector<uint64_t> frames;  // innermost first
  size_t kernel_frames = 0;      // how many of the first are in the kernel
};

// A process of the target, reported at its first sample and at its first after each exec.
struct SampledProcess {
  uint32_t pid = 0;
  uint32_t parent_pid = 0;
  uint32_t own_pid = 0;  // what getpid() tells it
  uint32_t uid = 0;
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

struct SampleLosses {
  uint64_t samples = 0;         // a table was full, or the kernel gave no address
  uint64_t stacks = 0;          // samples that kept only their innermost frame
  uint64_t memory_changes = 0;  // forks, execs and mappings that were missed
};

}  // namespace pmuscope
