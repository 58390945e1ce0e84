#include "cli/stat/control_channel.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/stat.h>

#include <array>
#include <cerrno>
#include <climits>
#include <cmath>
#include <filesystem>
#include <tuple>
#include <utility>

#include "base/error.h"
#include "base/text.h"

namespace pmuscope {
namespace {

bool is_ready(const Fd& pipe, short event) {
  pollfd wait{pipe.get(), event};
  return ::poll(&wait, 1, 0) > 0;
}

// The FIFO is opened for writing too, so that open() does not block and writers may come and go.
Fd open_fifo(const std::string& path) {
  std::error_code ignored;
  Fd fifo(std::filesystem::is_fifo(path, ignored) ? ::open(path.c_str(), O_RDWR | O_CLOEXEC) : -1);
  if (!fifo) {
    throw UsageError(
        fmt::format("--control: {} is no FIFO that can be opened; make it with mkfifo", path));
  }
  return fifo;
}

// The descriptor is copied, because the command may need the original.
Fd copy_descriptor(std::string_view number) {
  Fd copy(::fcntl(parse_integer<int>(number).value_or(-1), F_DUPFD_CLOEXEC, 0));
  struct stat status {};
  if (::fstat(copy.get(), &status) != 0 ||
      !(S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode))) {
    throw UsageError(fmt::format(
        "--control: {} is not the number of an open pipe; sudo closes them, so use fifo:PATH there",
        number));
  }
  return copy;
}

}  // namespace

double parse_ops(std::string_view text) {
  constexpr double kMaxOps = 1e18;
  const double ops = parse_double(text).value_or(0);
  if (ops < 1 || ops > kMaxOps || ops != std::floor(ops)) {
    throw UsageError(
        fmt::format("'{}' is not a whole number from 1 to 1e18, like 500 or 1e6", text));
  }
  return ops;
}

ControlChannel::ControlChannel(std::string_view flag) {
  const bool by_path = flag.starts_with("fifo:");
  const std::vector<std::string_view> ends = split(flag.substr(flag.find(':') + 1), ',');
  if (!(by_path || flag.starts_with("fd:")) || ends.empty() || ends.size() > 2) {
    throw UsageError(
        "--control: give fifo:CONTROL[,ACK] with paths, or fd:CONTROL[,ACK] with numbers");
  }
  const auto open = [&](std::string_view end) {
    return by_path ? open_fifo(std::string(end)) : copy_descriptor(end);
  };
  control_ = open(ends[0]);
  if (ends.size() == 2) ack_ = open(ends[1]);
}

ControlChannel::ControlChannel() {
  std::string directory = std::filesystem::temp_directory_path() / "pmuscope-XXXXXX";
  if (::mkdtemp(directory.data()) == nullptr) {
    throw system_failure("make " + directory, errno,
                         "set TMPDIR to a directory that can be written");
  }
  directory_ = directory;
  const auto make = [&](const char* variable, const char* name) {
    const std::string path = directory + name;
    if (::mkfifo(path.c_str(), S_IRUSR | S_IWUSR) != 0) throw system_failure("make " + path, errno);
    ::setenv(variable, path.c_str(), 1);
    return open_fifo(path);
  };
  control_ = make("PMUSCOPE_CONTROL", "/control");
  ack_ = make("PMUSCOPE_ACK", "/ack");
}

ControlChannel::~ControlChannel() {
  std::error_code ignored;
  if (!directory_.empty()) std::filesystem::remove_all(directory_, ignored);
}

void ControlChannel::serve(const std::function<void(std::string_view)>& obey) {
  if (!is_ready(control_, POLLIN)) return;
  std::array<char, 16 * PIPE_BUF> buffer{};  // all that a pipe holds
  const ssize_t size = ::read(control_.get(), buffer.data(), buffer.size());
  if (size <= 0) {
    control_ = Fd();
    return;
  }
  const auto finish = [&] {
    const std::string line = std::exchange(unfinished_, {});
    if (trimmed(line).empty()) return;
    obey(trimmed(line));
    // perf's answer ends in a zero byte, and programs that are written for it read all five.
    const std::string_view answer("ack\n\0", directory_.empty() ? 5 : 4);
    if (is_ready(ack_, POLLOUT)) std::ignore = ::write(ack_.get(), answer.data(), answer.size());
  };
  constexpr size_t kMaxCommandBytes = 64;
  for (const char c : std::string_view(buffer.data(), static_cast<size_t>(size))) {
    if (c == '\n' || c == '\0') {
      finish();
    } else if (unfinished_.size() < kMaxCommandBytes) {
      unfinished_ += c;
    }
  }
  // perf accepts these commands without a newline.
  if (unfinished_ == "enable" || unfinished_ == "disable" || unfinished_ == "ping") finish();
}

void ControlChannel::forget_answers() {
  std::array<char, PIPE_BUF> buffer{};
  while (!directory_.empty() && is_ready(ack_, POLLIN) &&
         ::read(ack_.get(), buffer.data(), buffer.size()) > 0) {
  }
}

}  // namespace pmuscope
