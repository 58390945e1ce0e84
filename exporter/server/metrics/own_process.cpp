#include "server/metrics/own_process.h"

#include <unistd.h>

#include <chrono>
#include <ctime>
#include <filesystem>
#include <fstream>

#include "base/duration.h"
#include "server/metrics/collectors.h"

namespace pmuscope {
namespace {

const auto kProcessStart = std::chrono::system_clock::now();

}  // namespace

OwnProcess read_own_process() {
  double virtual_pages = 0;
  double resident_pages = 0;
  std::ifstream("/proc/self/statm") >> virtual_pages >> resident_pages;
  const auto page_bytes = static_cast<double>(::sysconf(_SC_PAGESIZE));
  std::error_code ignored;
  const auto listed =
      std::distance(std::filesystem::directory_iterator("/proc/self/fd", ignored), {});
  return {.cpu_seconds = static_cast<double>(std::clock()) / CLOCKS_PER_SEC,
          .resident_bytes = resident_pages * page_bytes,
          .virtual_bytes = virtual_pages * page_bytes,
          .open_fds = static_cast<double>(listed - 1),  // the listing has one of its own
          .max_fds = static_cast<double>(::sysconf(_SC_OPEN_MAX)),
          .start_time_seconds = to_seconds(kProcessStart.time_since_epoch())};
}

void write_own_process(const Collected& collected, FamilyWriter& out) {
  const OwnProcess& process = collected.process;
  out.single("process_cpu_seconds_total", "CPU time of the exporter.", process.cpu_seconds);
  out.single("process_resident_memory_bytes", "Resident memory of the exporter.",
             process.resident_bytes);
  out.single("process_virtual_memory_bytes", "Virtual memory of the exporter.",
             process.virtual_bytes);
  out.single("process_open_fds", "Open file descriptors of the exporter.", process.open_fds);
  out.single("process_max_fds", "The exporter's limit on file descriptors.", process.max_fds);
  out.single("process_start_time_seconds", "When the exporter started, in Unix time.",
             process.start_time_seconds);
}

}  // namespace pmuscope
