#pragma once

#include <unordered_map>

#include "base/clocks.h"
#include "profiling/processes/process_files.h"
#include "profiling/processes/unwind_tables.h"

namespace pmuscope {

// The code of the processes that were sampled lately. It is found in /proc at a sample: following
// every mapping on the host, as `hot` does, would cost at each exec, and no budget could limit
// that.
class LiveCode {
 public:
  explicit LiveCode(const Clocks& clocks);

  // Call it before the sample is recorded. It may move the sample's time on a little.
  void look_at(ProfileSample& taken);

  // Lets go of what processes that have ended had. Call it about each second.
  void tidy();

  ProcessFiles& files() { return files_; }
  UnwindTables& tables() { return tables_; }

 private:
  struct Look {
    uint64_t image_id = 0;
    uint64_t code_pages = 0;
    uint64_t number = 0;  // since the process's exec
    Time made_at;
    Time next_allowed;
  };

  const Clocks& clocks_;
  ProcessFiles files_;
  UnwindTables tables_;
  std::unordered_map<uint32_t, Look> looks_;  // by pid
  uint64_t latest_ns_ = 0;
};

}  // namespace pmuscope
