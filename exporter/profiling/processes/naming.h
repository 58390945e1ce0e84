#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "profiling/processes/process_files.h"
#include "profiling/processes/recording.h"
#include "profiling/stack/profile.h"
#include "profiling/symbols/address_names.h"
#include "profiling/symbols/demangle.h"

namespace pmuscope {

struct NamedRecording {
  struct DumpedCode {
    std::shared_ptr<CodeFile> dump;
    uint64_t offset = 0;
    uint64_t size = 0;
  };

  Profile profile;                  // all but what describes the run, and the listings
  std::vector<CodeOrigin> origins;  // of its sources
  std::map<std::pair<uint32_t, uint64_t>, DumpedCode> dumped;  // by function and its start
  FileAccesses accesses;
};

struct NameSources {
  std::function<bool(AddressNames&)> kernel;  // returns false if the kernel hides its addresses
  bool reads_lines = true;
  Demangler demangler;
};

// It starts child processes, so call it while the program has one thread.
NamedRecording name_recording(Recording recording, ProcessFiles& files, NameSources& sources);

}  // namespace pmuscope
