#include "profiling/symbolizer/service/launcher.h"

#include <linux/capability.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <tuple>

#include "base/capabilities.h"
#include "base/socket.h"
#include "profiling/symbolizer/service/main_loop.h"

namespace pmuscope {
namespace {

// A message of one byte, which carries the descriptors of the ring and of the symbolizer's socket.
struct StartRequest {
  using Descriptors = std::array<int, 2>;

  char byte = 0;
  iovec data{&byte, 1};
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(Descriptors))> control{};
  msghdr message{.msg_iov = &data,
                 .msg_iovlen = 1,
                 .msg_control = control.data(),
                 .msg_controllen = control.size()};
};

[[noreturn]] void run_launcher(const Fd& control) noexcept {
  ::prctl(PR_SET_NAME, "pmuscope-keeper", 0, 0, 0);
  // These signals reach the whole process group or unit, and only the server should act on them.
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGUSR1, SIGPIPE}) std::signal(signal, SIG_IGN);
  std::vector<int> kept = symbolizer_capabilities();
  kept.push_back(has_capability(CAP_BPF) ? CAP_BPF : CAP_SYS_ADMIN);  // to map the ring
  keep_only_capabilities(kept);

  for (pid_t child = 0;;) {
    StartRequest request;
    const bool asked =
        TEMP_FAILURE_RETRY(::recvmsg(control.get(), &request.message, MSG_CMSG_CLOEXEC)) == 1;
    // A symbolizer that is stuck in a file system may take long to die, so it is not waited for.
    if (child > 0) ::kill(child, SIGKILL);
    while (::waitpid(-1, nullptr, WNOHANG) > 0) continue;
    StartRequest::Descriptors given{};
    const cmsghdr* header = CMSG_FIRSTHDR(&request.message);
    if (!asked || header == nullptr || header->cmsg_len != CMSG_LEN(sizeof(given))) ::_exit(0);
    std::memcpy(given.data(), CMSG_DATA(header), sizeof(given));
    Fd ring(given[0]);
    Fd socket(given[1]);
    child = ::fork();
    if (child != 0) continue;
    ::close(control.get());
    ::prctl(PR_SET_NAME, "pmuscope-reader", 0, 0, 0);
    run_symbolizer(std::move(ring), std::move(socket));
  }
}

}  // namespace

SymbolizerLauncher::SymbolizerLauncher() {
  std::tie(pid_, control_) = fork_with_socket(run_launcher);
}

SymbolizerLauncher::~SymbolizerLauncher() {
  control_ = {};
  ::kill(pid_, SIGCONT);
  TEMP_FAILURE_RETRY(::waitpid(pid_, nullptr, 0));
}

Fd SymbolizerLauncher::start(int ring_fd) const {
  auto [ours, theirs] = socket_pair();
  const StartRequest::Descriptors given = {ring_fd, theirs.get()};
  StartRequest request;
  cmsghdr* header = CMSG_FIRSTHDR(&request.message);
  header->cmsg_len = CMSG_LEN(sizeof(given));
  header->cmsg_level = SOL_SOCKET;
  header->cmsg_type = SCM_RIGHTS;
  std::memcpy(CMSG_DATA(header), given.data(), sizeof(given));
  if (::sendmsg(control_.get(), &request.message, MSG_NOSIGNAL | MSG_DONTWAIT) != 1) {
    throw system_failure("reach pmuscope-keeper", errno, "restart the exporter");
  }
  return std::move(ours);
}

}  // namespace pmuscope
