#include "support/host/child.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include <algorithm>
#include <csignal>
#include <filesystem>

#include "base/duration.h"
#include "base/error.h"
#include "base/fd.h"
#include "base/file.h"

namespace pmuscope::test {
namespace {

bool has_stopped(const std::string& thread) {
  const std::string stat = read_kernel_file(thread + "/stat").value_or("");
  if (stat.empty()) return false;
  const char state = stat.at(stat.rfind(')') + 2);
  // A thread shows its new state before it leaves its CPU. Reading this file waits for that.
  return (state == 'T' || state == 'Z') &&
         read_kernel_file(thread + "/syscall").value_or("running") != "running";
}

}  // namespace

std::string built(const std::string& program) {
  return std::filesystem::read_symlink("/proc/self/exe").replace_filename(program);
}

void wait_until(const std::string& what, const std::function<bool()>& condition) {
  const Time deadline = Clock::now() + std::chrono::minutes(3);
  for (useconds_t pause = 1000; !condition(); pause = std::min(2 * pause, 20'000U)) {
    if (Clock::now() > deadline) throw Error("waited in vain for " + what);
    ::usleep(pause);
  }
}

Words threads_of(pid_t pid) {
  Words threads;
  for (const auto& entry :
       std::filesystem::directory_iterator("/proc/" + std::to_string(pid) + "/task")) {
    threads.push_back(entry.path());
  }
  return threads;
}

void wait_until_stopped(pid_t pid) {
  wait_until("a program to stop", [pid] {
    const Words threads = threads_of(pid);
    return std::ranges::all_of(threads, has_stopped) && threads == threads_of(pid);
  });
}

Child::Child(const Words& command, const std::function<void()>& prepare) {
  std::vector<char*> arguments;
  for (const std::string& word : command) arguments.push_back(const_cast<char*>(word.c_str()));
  arguments.push_back(nullptr);
  const Fd log(::open(directory_.write("output", "").c_str(), O_WRONLY | O_APPEND | O_CLOEXEC));
  pid_ = ::fork();
  if (pid_ < 0) throw system_failure("fork", errno);
  if (pid_ > 0) return;
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);
  ::dup2(log.get(), STDOUT_FILENO);
  ::dup2(log.get(), STDERR_FILENO);
  if (prepare) prepare();
  ::execvp(arguments[0], arguments.data());
  ::_exit(127);
}

Child::~Child() {
  if (status_) return;
  signal(SIGKILL);
  ::waitpid(pid_, nullptr, 0);
}

std::string Child::output() const {
  return read_kernel_file(directory_.path() + "/output").value_or("");
}

void Child::wait_for_output(const std::string& text) {
  wait_until(text, [&] {
    const bool ended = has_ended();
    if (output().find(text) != std::string::npos) return true;
    if (ended) throw Error("ended without printing '" + text + "':\n" + output());
    return false;
  });
}

void Child::signal(int number) const {
  if (!status_) ::kill(pid_, number);
}

void Child::stop() const {
  signal(SIGSTOP);
  wait_for_stop();
}

void Child::resume() const { signal(SIGCONT); }

bool Child::has_ended() {
  if (int status = 0; !status_ && ::wait4(pid_, &status, WNOHANG, &usage_) == pid_) {
    status_ = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  }
  return status_.has_value();
}

int Child::wait() {
  wait_until("a program to end", [this] { return has_ended(); });
  return *status_;
}

}  // namespace pmuscope::test
