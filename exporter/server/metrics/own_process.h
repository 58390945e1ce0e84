#pragma once

#include <functional>
#include <memory>

#include "counting/collectors/collector.h"

namespace pmuscope {

// The figures that every Prometheus exporter gives about itself.
struct OwnProcess {
  double cpu_seconds = 0;
  double resident_bytes = 0;
  double virtual_bytes = 0;
  double open_fds = 0;
  double max_fds = 0;
  double start_time_seconds = 0;
};

OwnProcess read_own_process();
double process_start_seconds();  // in Unix time

std::unique_ptr<Collector> own_process_collector(std::function<OwnProcess()> read);

}  // namespace pmuscope
