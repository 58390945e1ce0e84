#include "cli/target/interrupts.h"

#include <sys/signalfd.h>

#include <cerrno>

#include "base/error.h"

namespace pmuscope {

Interrupts::Interrupts() {
  ::getrlimit(RLIMIT_NOFILE, &original_descriptors_);
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGINT);
  sigaddset(&signals, SIGTERM);
  struct sigaction hang_up {};
  ::sigaction(SIGHUP, nullptr, &hang_up);
  if (hang_up.sa_handler != SIG_IGN) sigaddset(&signals, SIGHUP);  // nohup ignores it
  fd_ = Fd(::signalfd(-1, &signals, SFD_NONBLOCK | SFD_CLOEXEC));
  if (!fd_) throw system_failure("watch for signals", errno);
  // A closed pipe, or a file over its size limit, must not kill this process before it reports.
  sigaddset(&signals, SIGPIPE);
  sigaddset(&signals, SIGXFSZ);
  ::pthread_sigmask(SIG_BLOCK, &signals, &original_mask_);
}

Interrupts::~Interrupts() {
  while (take()) {
  }
  std::signal(SIGXFSZ, SIG_IGN);  // discards a pending SIGXFSZ; the failed write was reported
  ::pthread_sigmask(SIG_SETMASK, &original_mask_, nullptr);
}

std::optional<Interrupts::Signal> Interrupts::take() const {
  signalfd_siginfo info{};
  if (::read(fd_.get(), &info, sizeof(info)) <= 0) return std::nullopt;
  return Signal{static_cast<int>(info.ssi_signo), info.ssi_code == SI_KERNEL};
}

void Interrupts::restore_in_child() const {
  ::setrlimit(RLIMIT_NOFILE, &original_descriptors_);
  ::pthread_sigmask(SIG_SETMASK, &original_mask_, nullptr);
}

}  // namespace pmuscope
