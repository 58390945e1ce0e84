#include "support/host/child.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include <csignal>
#include <filesystem>

#include "base/duration.h"
#include "base/error.h"
#include "base/fd.h"
#include "base/file.h"

namespace pmuscope::test {

std::string built(const std::string& program) {
  return std::filesystem::read_symlink("/proc/self/exe").replace_filename(program);
}

void wait_until(const std::string& what, const std::function<bool()>& condition) {
  const Time deadline = Clock::now() + std::chrono::minutes(3);
  for (; !condition(); ::usleep(20'000)) {
    if (Clock::now() > deadline) throw Error("waited in vain for " + what);
  }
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

void Child::wait_for_state(char state) const {
  wait_until(std::string("the state ") + state, [&] {
    const std::string stat = read_kernel_file("/proc/" + std::to_string(pid_) + "/stat").value();
    return stat.at(stat.rfind(')') + 2) == state;
  });
}

void Child::signal(int number) const {
  if (!status_) ::kill(pid_, number);
}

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
