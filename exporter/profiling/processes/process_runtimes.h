#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "profiling/processes/process_files.h"
#include "profiling/runtimes/runtime.h"

namespace pmuscope {

// A language runtime that a process has loaded. Forks may share it.
struct LoadedRuntime {
  const RuntimeSupport& kind;
  std::shared_ptr<CodeFile> file;
  LoadedFile image;                  // its exports are freed once it has been attached
  std::unique_ptr<Runtime> runtime;  // null until it has been attached

  // Why it is not read, as in "CPython 3.9 is not supported", and what to do about that.
  std::string problem;
  std::string remedy;
  uint64_t first_try_ns = 0;
  uint64_t next_try_ns = 0;
};

// Finds the language runtimes of processes, attaches to them, and has their walks given to the
// sampler. In an attempt, any function may throw Deferred.
class ProcessRuntimes {
 public:
  ProcessRuntimes(BrokerClient& broker, ProcessFiles& files) : broker_(broker), files_(files) {}

  // Null if the process has none. The search is repeated only after it has mapped a likely file.
  LoadedRuntime* find(const AddressSpace& space);

  RemoteMemory memory_of(Process& process, uint64_t sample_ns);

  // Returns the process's runtime once it has started. Until then, attaching is tried again, ever
  // more rarely.
  Runtime* attach(Process& process, const RuntimeSample& sample);

  // Call it after each sample of an attached runtime.
  void update_walk(Process& process, const Sample& sample);

 private:
  std::shared_ptr<LoadedRuntime> search(const AddressSpace& space, Process& process);

  BrokerClient& broker_;
  ProcessFiles& files_;
  PageCache pages_;
};

}  // namespace pmuscope
