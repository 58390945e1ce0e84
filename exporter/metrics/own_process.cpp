#include "metrics/own_process.h"

#include <unistd.h>

#include <chrono>
#include <ctime>
#include <filesystem>
#include <fstream>

#include "base/duration.h"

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

}  // namespace pmuscope
