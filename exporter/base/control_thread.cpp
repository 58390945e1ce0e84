#include "base/control_thread.h"

#include <poll.h>
#include <sys/eventfd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <string>

#include "base/error.h"
#include "base/log.h"

namespace pmuscope {

ControlThread::ControlThread() : wake_(::eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)) {
  if (!wake_) throw system_failure("make an eventfd", errno, "raise `ulimit -n`");
}

void ControlThread::start(std::function<Next()> step) {
  thread_ = std::jthread([this, step = std::move(step)](const std::stop_token& stop) {
    const std::stop_callback on_stop(stop, [this] { wake(); });
    while (!stop.stop_requested()) {
      Next next;
      try {
        next = step();
        failures_ = 0;
      } catch (const std::exception& error) {
        if (failures_++ == 0) log::error(std::string(error.what()) + "; trying again every second");
        next = {Clock::now() + std::chrono::seconds(1)};
      }
      wait(next);
    }
  });
}

void ControlThread::wake() const { ::eventfd_write(wake_.get(), 1); }

void ControlThread::wait(const Next& next) const {
  const int64_t ns = std::max<int64_t>(0, Duration(next.time - Clock::now()).count());
  const timespec timeout{ns / std::nano::den, ns % std::nano::den};
  std::array<pollfd, 2> waits = {{{wake_.get(), POLLIN}, {next.fd, POLLIN}}};
  ::ppoll(waits.data(), waits.size(), &timeout, nullptr);
  if (eventfd_t count = 0; waits[0].revents != 0) ::eventfd_read(wake_.get(), &count);
}

}  // namespace pmuscope
