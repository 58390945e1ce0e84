#pragma once

#include <cstdint>

#include "profiling/processes/recorder.h"
#include "profiling/stack/profile.h"
#include "support/replay/recorded_run.h"

namespace pmuscope::test {

// Gives recorded samples to the real unwinder and symbolizer. It needs no privilege.
class Replay {
 public:
  explicit Replay(const RecordedRun& run);

  // It counts as one sample of weight 1. Samples with different tags are never summed.
  void add(const RecordedSample& recorded, uint64_t tag = 0);

  // Names all that was added since the last call.
  Profile take_profile();

 private:
  const Architecture* architecture_;
  ProcessFiles files_;
  UnwindTables tables_;
  Recorder recorder_;
};

}  // namespace pmuscope::test
