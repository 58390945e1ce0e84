#pragma once

#include <cstdint>
#include <memory>

#include "profiling/broker/broker_client.h"
#include "profiling/jit/jit_listing.h"
#include "profiling/stack/samples.h"

namespace pmuscope {

// A forked process inherits JIT code. Its symbols are looked for in this many generations.
constexpr int kMaxJitAncestors = 8;

struct LoadedRuntime;

struct ProcessRoot {
  Handle handle;  // the process's own, or its parent's if it had ended by then
  RootIdentity identity;
};

// What is kept of a sampled process up to its next exec, so that its code can be symbolized after
// the process and its container have gone.
struct Process {
  ProcessIdentity identity;
  uint32_t uid = 0;
  bool was_denied = false;    // the broker lacks the right to look into the process
  bool has_maps = false;      // /proc/PID/maps has been read
  bool has_user = false;      // the broker knows which source files the process may read
  bool has_new_code = false;  // listings have not been looked for since the maps were read
  Handle handle;              // null until the broker has been asked about the process
  ProcessRoot root;
  Fd pidfd;                              // only for `serve`
  std::shared_ptr<Process> forked_from;  // the parent, whose JIT code this process has too
  JitListings listings;

  // The rest is for ProcessRuntimes, except that `hot --annotate` reads memory too.
  bool may_have_runtime = false;  // it has mappings that have not been searched
  std::shared_ptr<LoadedRuntime> runtime;
  std::shared_ptr<LoadedRuntime> runtime_of_forks;
  uint64_t next_walk_ns = 0;  // an earlier sample without a walk does not make it be set again
  Handle memory;              // /proc/PID/mem
  bool has_asked_for_memory = false;
  bool is_memory_denied = false;
};

}  // namespace pmuscope
