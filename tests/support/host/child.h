#pragma once

#include <sys/resource.h>
#include <sys/types.h>

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "support/host/temp_dir.h"

namespace pmuscope::test {

using Words = std::vector<std::string>;

// A program of this build, which lies beside the test's own.
std::string built(const std::string& program);

// Polls until the condition holds. Throws after a deadline long enough for an emulator.
void wait_until(const std::string& what, const std::function<bool()>& condition);

// The directories of a process's threads in /proc.
Words threads_of(pid_t pid);

// Waits until every thread of a process has stopped or ended, and has left its CPU. The kernel's
// counts of it then stand still.
void wait_until_stopped(pid_t pid);

// A running program, killed by the destructor if it has not ended.
class Child {
 public:
  // `prepare` runs in the child, before exec.
  explicit Child(const Words& command, const std::function<void()>& prepare = {});
  ~Child();

  pid_t pid() const { return pid_; }
  std::string output() const;  // standard output and error so far
  void wait_for_output(const std::string& text);
  void wait_for_stop() const { wait_until_stopped(pid_); }
  void signal(int number) const;
  void stop() const;  // sends SIGSTOP, and waits until the process has stopped
  void resume() const;

  // Returns the exit status, or 128 and the signal.
  int wait();
  bool has_ended();
  const rusage& usage() const { return usage_; }  // once it has ended

 private:
  TempDir directory_;
  pid_t pid_;
  std::optional<int> status_;
  rusage usage_{};
};

}  // namespace pmuscope::test
