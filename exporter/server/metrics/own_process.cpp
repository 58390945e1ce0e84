#include "server/metrics/own_process.h"

#include <unistd.h>

#include <chrono>
#include <ctime>
#include <filesystem>
#include <fstream>

namespace pmuscope {
namespace {

const auto kProcessStart = std::chrono::system_clock::now();

class OwnProcessCollector final : public GatheringCollector<OwnProcess> {
 public:
  explicit OwnProcessCollector(std::function<OwnProcess()> read) : read_(std::move(read)) {}

 private:
  const Metric& cpu_ =
      declare({"process_cpu_seconds_total", kCounter, "CPU time of the exporter."});
  const Metric& resident_ =
      declare({"process_resident_memory_bytes", kGauge, "Resident memory of the exporter."});
  const Metric& virtual_ =
      declare({"process_virtual_memory_bytes", kGauge, "Virtual memory of the exporter."});
  const Metric& open_fds_ =
      declare({"process_open_fds", kGauge, "Open file descriptors of the exporter."});
  const Metric& max_fds_ =
      declare({"process_max_fds", kGauge, "The exporter's limit on file descriptors."});
  const Metric& start_ =
      declare({"process_start_time_seconds", kGauge, "When the exporter started, in Unix time."});

  OwnProcess gather(const Collection& /*collection*/) override { return read_(); }

  void write(const Collection& collection, MetricWriter& out) const override {
    const OwnProcess& process = gathered(collection);
    out.single(cpu_, process.cpu_seconds);
    out.single(resident_, process.resident_bytes);
    out.single(virtual_, process.virtual_bytes);
    out.single(open_fds_, process.open_fds);
    out.single(max_fds_, process.max_fds);
    out.single(start_, process.start_time_seconds);
  }

  std::function<OwnProcess()> read_;
};

}  // namespace

double process_start_seconds() { return to_seconds(kProcessStart.time_since_epoch()); }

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
          .open_fds = static_cast<double>(listed - 1),  // less the listing's own descriptor
          .max_fds = static_cast<double>(::sysconf(_SC_OPEN_MAX)),
          .start_time_seconds = process_start_seconds()};
}

std::unique_ptr<Collector> own_process_collector(std::function<OwnProcess()> read) {
  return std::make_unique<OwnProcessCollector>(std::move(read));
}

}  // namespace pmuscope
