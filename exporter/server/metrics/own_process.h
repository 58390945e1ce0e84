#pragma once

namespace pmuscope {

// The figures that every exporter gives about itself.
struct OwnProcess {
  double cpu_seconds = 0;
  double resident_bytes = 0;
  double virtual_bytes = 0;
  double open_fds = 0;
  double max_fds = 0;
  double start_time_seconds = 0;
};

OwnProcess read_own_process();

}  // namespace pmuscope
