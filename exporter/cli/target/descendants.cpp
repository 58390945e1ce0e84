#include "cli/target/descendants.h"

#include <sys/prctl.h>
#include <sys/wait.h>

#include <csignal>
#include <map>
#include <set>
#include <thread>
#include <vector>

#include "base/duration.h"
#include "base/file.h"
#include "base/text.h"

namespace pmuscope {
namespace {

// A process's first thread may be a zombie while its other threads still run.
bool has_ended(pid_t pid) {
  const std::string directory = "/proc/" + std::to_string(pid);
  return read_stat_field(directory, StatField::kState) == "Z" &&
         read_stat_field(directory, StatField::kThreads) == "1";
}

// Returns this process's descendants that still have a thread running.
std::vector<pid_t> living_descendants() {
  std::multimap<pid_t, pid_t> children;
  for (const std::string& name : directory_names("/proc")) {
    const auto pid = parse_integer<pid_t>(name);
    if (!pid) continue;
    const std::string parent = read_stat_field("/proc/" + name, StatField::kParent);
    children.emplace(parse_integer<pid_t>(parent).value_or(0), *pid);
  }
  std::vector<pid_t> found = {::getpid()};
  for (size_t i = 0; i < found.size(); ++i) {
    while (const auto child = children.extract(found[i])) found.push_back(child.mapped());
  }
  std::erase_if(found, [](pid_t pid) { return pid == ::getpid() || has_ended(pid); });
  return found;
}

}  // namespace

void adopt_orphans() { ::prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0); }

void reap_orphans(pid_t spared) {
  while (true) {
    siginfo_t info{};
    ::waitid(P_ALL, 0, &info, WEXITED | WNOHANG | WNOWAIT);
    if (info.si_pid == 0 || info.si_pid == spared) return;
    ::waitpid(info.si_pid, nullptr, WNOHANG);
  }
}

void end_descendants(std::chrono::milliseconds grace) {
  const Time kill_from = Clock::now() + grace;
  std::set<pid_t> asked;
  // Give up in the end: a process that is stuck in the kernel, or is another user's, may survive.
  while (Clock::now() < kill_from + grace) {
    const std::vector<pid_t> left = living_descendants();
    if (left.empty()) return;
    for (const pid_t pid : left) {
      if (Clock::now() >= kill_from) {
        ::kill(pid, SIGKILL);
      } else if (asked.insert(pid).second) {
        ::kill(pid, SIGTERM);
      }
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
}

}  // namespace pmuscope
