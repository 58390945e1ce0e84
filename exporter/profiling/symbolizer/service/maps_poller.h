#pragma once

#include <unordered_map>

#include "base/clocks.h"
#include "profiling/processes/process_table.h"
#include "profiling/unwind/unwind_tables.h"

namespace pmuscope {

// Feeds a ProcessTable for `serve --profile`. It reads a process's /proc/PID/maps when a sample
// shows that the process's code has changed. process_table.h explains why `hot` has another feed.
class MapsPoller {
 public:
  explicit MapsPoller(const Clocks& clocks);

  // Call it before the sample is recorded. It may move the sample's time forward a little.
  void update_for(ProfileSample& taken);

  // Frees what belonged to ended processes. Call it about once a second.
  void forget_ended();

  ProcessTable& processes() { return processes_; }
  UnwindTables& tables() { return tables_; }

 private:
  // The last time that a process's maps were read.
  struct Poll {
    uint64_t image_id = 0;
    uint64_t code_pages = 0;
    uint64_t number = 0;  // of polls since the process's exec
    Time made_at;
    Time next_allowed;
  };

  const Clocks& clocks_;
  ProcessTable processes_;
  UnwindTables tables_;
  std::unordered_map<uint32_t, Poll> polls_;  // by pid
  uint64_t latest_ns_ = 0;
};

}  // namespace pmuscope
