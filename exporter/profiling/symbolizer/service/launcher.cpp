#include "profiling/symbolizer/service/launcher.h"

#include <linux/capability.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <new>

#include "base/capabilities.h"
#include "base/socket.h"
#include "profiling/broker/child_process.h"
#include "profiling/broker/packets.h"
#include "profiling/symbolizer/service/main_loop.h"

namespace pmuscope {
namespace {

// The keeper reads a request at once, so one that leaves it for this long has hung.
constexpr int kLongestUnreadMilliseconds = 5000;
constexpr int kCheckMilliseconds = 100;

class Keeper {
 public:
  Keeper(const Fd& control, const OwnRules& own) : control_(control), own_(own) {
    void* shared = ::mmap(nullptr, sizeof(Quarantine), PROT_READ | PROT_WRITE,
                          MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED) throw std::bad_alloc();
    quarantine_ = new (shared) Quarantine;
  }

  // Returns when the server has gone.
  void run() {
    ::prctl(PR_SET_NAME, "pmuscope-keeper", 0, 0, 0);
    std::vector<pid_t> workers;
    for (bool is_wanted = true; is_wanted;) {
      auto [ours, theirs] = socket_pair();
      const pid_t self = ::getpid();
      const pid_t spare =
          fork_helper({control_.get(), theirs.get(), STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO},
                      [this, self, &keeper = theirs] { stand_by(keeper, self); });
      theirs = {};
      std::array<pollfd, 2> waits = {{{control_.get(), POLLIN}, {ours.get(), POLLIN}}};
      while (is_wanted && waits[1].revents == 0) {
        if (::poll(waits.data(), waits.size(), -1) > 0 && waits[0].revents != 0)
          is_wanted = replace(workers);
      }
      end_helper(spare);
    }
  }

 private:
  // Takes over when the keeper has died, or has left the server's request unread. The symbolizer
  // and the broker of that keeper go on working until the server closes their socket.
  void stand_by(const Fd& keeper, pid_t keeper_pid) {
    ::prctl(PR_SET_NAME, "pmuscope-spare", 0, 0, 0);
    std::array<pollfd, 2> waits = {{{keeper.get(), POLLIN}, {control_.get(), POLLIN}}};
    for (int unread_for = 0; waits[0].revents == 0;) {
      unread_for = ::poll(&waits[1], 1, 0) > 0 ? unread_for + kCheckMilliseconds : 0;
      // The keeper's pid is its own for as long as it is our parent.
      if (unread_for > kLongestUnreadMilliseconds && ::getppid() == keeper_pid)
        ::kill(keeper_pid, SIGKILL);
      ::poll(waits.data(), unread_for > 0 ? 1 : 2, unread_for > 0 ? kCheckMilliseconds : -1);
    }
    run();
  }

  // Takes a request from the server. Returns false if the server has gone.
  bool replace(std::vector<pid_t>& workers) {
    std::array<char, 1> byte{};
    std::vector<Fd> given;
    const bool is_asked = receive_packet(control_, byte, &given) && given.size() == 4;
    for (const pid_t pid : std::exchange(workers, {})) end_helper(pid);
    if (!is_asked) return false;
    try {
      start(given[0], given[1], given[2], given[3], workers);
    } catch (const Error&) {
      // The server finds its socket closed, and asks again.
    }
    return true;
  }

  void start(const Fd& samples, const Fd& notices, const Fd& walks, const Fd& server,
             std::vector<pid_t>& workers) {
    Fd requests;
    Fd replies;
    std::tie(requests, replies) = packet_socket_pair();
    workers.push_back(fork_helper({notices.get(), walks.get(), replies.get()},
                                  [&] { run_continuous_broker(notices, walks, replies); }));
    workers.push_back(
        fork_helper({samples.get(), server.get(), requests.get(), STDERR_FILENO}, [&] {
          run_symbolizer({samples, server, std::move(requests), *quarantine_, own_});
        }));
  }

  const Fd& control_;
  const OwnRules& own_;
  Quarantine* quarantine_;  // never read here, since a symbolizer may have written anything
};

}  // namespace

SymbolizerLauncher::SymbolizerLauncher(const OwnRules& own) {
  Fd theirs;
  std::tie(control_, theirs) = packet_socket_pair();
  pid_ = fork_helper({theirs.get(), STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}, [&] {
    std::vector<int> kept = symbolizer_capabilities();
    kept.push_back(has_capability(CAP_BPF) ? CAP_BPF : CAP_SYS_ADMIN);  // to map the rings
    keep_only_capabilities(kept);
    Keeper(theirs, own).run();
  });
}

SymbolizerLauncher::~SymbolizerLauncher() {
  // The keeper ends its children, and then itself.
  control_ = {};
  ::kill(pid_, SIGCONT);
  TEMP_FAILURE_RETRY(::waitpid(pid_, nullptr, 0));
}

Fd SymbolizerLauncher::start(int samples_fd, int notices_fd, int walks_fd) const {
  auto [ours, theirs] = socket_pair();
  // A keeper that has been stopped must not block the server, once its socket is full.
  pollfd room{control_.get(), POLLOUT};
  if (::poll(&room, 1, 0) != 1 ||
      !send_packet(control_, "s", {}, {samples_fd, notices_fd, walks_fd, theirs.get()})) {
    throw Error("pmuscope-keeper and its spare have ended or hung; restart the exporter");
  }
  return std::move(ours);
}

bool SymbolizerLauncher::is_alive() const {
  pollfd state{control_.get(), 0};
  return ::poll(&state, 1, 0) <= 0;
}

}  // namespace pmuscope
