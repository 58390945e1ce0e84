#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

#include "profiling/processes/process.h"
#include "profiling/stack/profile.h"

namespace pmuscope {

// What the symbolizer needs in order to read the symbols of one CodeSource.
struct CodeOrigin {
  FrameKind kind = FrameKind::kUnknown;
  std::shared_ptr<CodeFile> file;    // for native code and the vDSO
  std::shared_ptr<Process> process;  // for JIT code
  std::string cause;                 // why unknown code is unknown

  auto operator<=>(const CodeOrigin&) const = default;
};

// The samples of one stack within one generation of its process's JIT code.
struct StackCounts {
  uint64_t time_ns = 0;  // of the first sample
  uint64_t count = 0;
  uint64_t weight = 0;
  double uncopied_weight = 0;  // an estimate of the similar samples whose stacks were not copied
};

// A profile in the making, with the open files that it needs. The Recorder fills in the locations,
// each in the unnamed function of its source. The Symbolizer then names the functions, and moves
// the stacks into the profile.
struct Recording {
  Profile profile;
  std::vector<CodeOrigin> origins;  // one for each of the profile's sources
  std::unordered_map<StackSample, std::vector<StackCounts>, StackSample::Hash> stacks;

  // The rest is for annotate(). The keys are a source and a pid, and a function and its start.
  std::map<std::pair<size_t, uint32_t>, std::shared_ptr<const FileAccess>> accesses;
  std::map<std::pair<uint32_t, uint64_t>, JitSymbol> dumped;
};

}  // namespace pmuscope
