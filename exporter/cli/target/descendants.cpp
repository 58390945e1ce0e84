#include "cli/target/descendants.h"

#include <sys/prctl.h>
#include <sys/wait.h>

#include <csignal>
#include <filesystem>
#include <map>
#include <set>
#include <thread>
#include <vector>

#include "base/duration.h"
#include "base/file.h"
#include "base/text.h"

namespace pmuscope {
namespace {

// Returns this process's descendants that still have a thread running.
std::vector<pid_t> living_descendants() {
  constexpr size_t kThreadsField = 17;  // num_threads, counted from the state
  std::multimap<pid_t, pid_t> children;
  std::set<pid_t> ended;
  std::error_code error;
  std::filesystem::directory_iterator entry("/proc", error);
  for (; entry != std::filesystem::directory_iterator(); entry.increment(error)) {
    const auto pid = parse_integer<pid_t>(entry->path().filename().string());
    const std::string stat = pid ? read_kernel_file(entry->path() / "stat").value_or("") : "";
    // PID (NAME) STATE PARENT ...
    const auto fields = split(std::string_view(stat).substr(stat.rfind(')') + 1), ' ');
    if (fields.size() <= kThreadsField) continue;
    children.emplace(parse_integer<pid_t>(fields[1]).value_or(0), *pid);
    if (fields[0] == "Z" && fields[kThreadsField] == "1") ended.insert(*pid);
  }
  std::vector<pid_t> found = {::getpid()};
  for (size_t i = 0; i < found.size(); ++i) {
    while (const auto child = children.extract(found[i])) found.push_back(child.mapped());
  }
  std::erase_if(found, [&](pid_t pid) { return pid == ::getpid() || ended.contains(pid); });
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
