#include "cli/serve/release_signal.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "base/error.h"
#include "base/file.h"
#include "base/text.h"

namespace pmuscope {
namespace {

// Takes the text of /proc/PID/status. Of pmuscope's commands, only `serve` catches the signal.
bool is_exporter(const std::string& status) {
  constexpr std::string_view kCaught = "\nSigCgt:\t";
  constexpr size_t kMaskDigits = 16;
  const size_t field = status.find(kCaught);
  if (!status.starts_with("Name:\tpmuscope\n") || field == std::string::npos) return false;
  const auto caught =
      parse_integer<uint64_t>(status.substr(field + kCaught.size(), kMaskDigits), 16);
  return ((caught.value_or(0) >> (kReleaseSignal - 1)) & 1) != 0;
}

}  // namespace

void advertise_release_signal() {
  std::signal(kReleaseSignal, [](int) {});
}

Duration release_time(const siginfo_t& signal) {
  if (signal.si_code != SI_QUEUE) return kDefaultReleaseTime;
  return std::clamp<Duration>(std::chrono::seconds(signal.si_int), {}, kMaxReleaseTime);
}

std::vector<pid_t> find_exporters() {
  std::vector<pid_t> exporters;
  for (const auto& entry : std::filesystem::directory_iterator("/proc")) {
    const std::optional<pid_t> pid = parse_integer<pid_t>(entry.path().filename().native());
    if (pid && is_exporter(read_kernel_file(entry.path() / "status").value_or(""))) {
      exporters.push_back(*pid);
    }
  }
  return exporters;
}

void send_release(pid_t exporter, Duration time) {
  const auto seconds = static_cast<int>(std::chrono::ceil<std::chrono::seconds>(time).count());
  if (::sigqueue(exporter, kReleaseSignal, {.sival_int = seconds}) != 0) {
    throw system_failure(fmt::format("signal the exporter, pid {}", exporter), errno,
                         "run this as root or as the exporter's user");
  }
}

}  // namespace pmuscope
