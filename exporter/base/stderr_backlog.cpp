#include "base/stderr_backlog.h"

#include <unistd.h>

#include <cerrno>
#include <condition_variable>
#include <csignal>
#include <cstdio>
#include <mutex>
#include <string>
#include <thread>
#include <utility>

#include "base/error.h"
#include "base/output.h"

namespace pmuscope {
namespace {

// Each write is made by a detached thread, which may block for ever. O_NONBLOCK would not work,
// since other processes share that flag. Nor would spdlog's asynchronous logger, which joins its
// thread at exit. The thread ends when the backlog is empty, so no long-lived thread keeps the
// capabilities that the exporter drops after it starts.
class StderrBacklog {
 public:
  void write(std::string_view text) {
    constexpr size_t kMaxBytes = 64 << 10;
    std::unique_lock lock(mutex_);
    if (!pending_.empty() && pending_.size() + text.size() > kMaxBytes) {
      ++dropped_;
      return;
    }
    pending_ += text;
    if (draining_) return;
    try {
      std::thread([this] { drain(); }).detach();
    } catch (const std::system_error&) {
      return;  // at the limit on threads, the text goes with the next write
    }
    draining_ = true;
    drained_.wait_for(lock, std::chrono::seconds(1), [this] { return !draining_; });
  }

  size_t take_dropped() {
    const std::lock_guard lock(mutex_);
    return pending_.empty() && !draining_ ? std::exchange(dropped_, 0) : 0;
  }

 private:
  void drain() {
    sigset_t all;
    sigfillset(&all);
    ::pthread_sigmask(SIG_BLOCK, &all, nullptr);
    std::unique_lock lock(mutex_);
    while (!pending_.empty()) {
      const std::string text = std::exchange(pending_, {});
      lock.unlock();
      write_all(STDERR_FILENO, text);
      lock.lock();
    }
    draining_ = false;
    drained_.notify_all();
  }

  std::mutex mutex_;
  std::condition_variable drained_;
  std::string pending_;
  bool draining_ = false;
  size_t dropped_ = 0;
};

StderrBacklog& stderr_backlog() {
  static auto* const backlog = new StderrBacklog;  // never freed: its thread may outlast main
  return *backlog;
}

}  // namespace

void use_stderr_backlog() {
  const auto write = [](void*, const char* data, size_t size) {
    stderr_backlog().write({data, size});
    return static_cast<ssize_t>(size);
  };
  FILE* stream = ::fopencookie(nullptr, "w", {.write = write});
  if (!stream) throw system_failure("make a stream for standard error", errno);
  std::setvbuf(stream, nullptr, _IONBF, 0);
  stderr = stream;
}

size_t take_dropped_stderr_writes() { return stderr_backlog().take_dropped(); }

}  // namespace pmuscope
