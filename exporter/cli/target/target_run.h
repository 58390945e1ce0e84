#pragma once

#include <sys/resource.h>
#include <sys/types.h>

#include <optional>
#include <vector>

#include "base/fd.h"
#include "cli/target/interrupts.h"
#include "cli/target/target.h"

namespace pmuscope {

// One run of a target, from its start to whichever comes first: its end, the duration, or Ctrl-C.
class TargetRun {
 public:
  // A command is forked and held before exec, so that its counters can be set up first. With
  // `keep_stdout` its standard output goes to standard error. Throws Error.
  TargetRun(const Target& target, const Interrupts& interrupts, bool keep_stdout);
  TargetRun(const TargetRun&) = delete;
  ~TargetRun();

  pid_t child() const { return child_; }  // 0 without a command

  // Starts the clock and the command. Throws Error if it cannot be run.
  void begin();

  // Waits at most `longest`, or until one of `also` is readable. Returns whether the run goes on.
  bool wait(Duration longest, const std::vector<int>& also = {});

  double seconds() const { return to_seconds(ended_ - began_); }
  bool interrupted() const { return ending_ == Ending::kInterrupt; }
  // Unlike interrupted(), this includes a signal that came after the run's end.
  bool told_to_stop() const { return interrupted() || signalled_late_; }
  bool exited() const { return ending_ == Ending::kExit; }

  // The exit status of a command that has ended by itself; otherwise 0.
  int own_status() const;

  // The resource usage of a command that has ended by itself, and of the children it waited for.
  std::optional<rusage> usage() const;

  // Ends a command that still runs, and returns the status to exit with.
  int finish();

 private:
  enum class Ending { kNotYet, kExit, kDuration, kInterrupt };

  void fork_command(bool keep_stdout);
  bool target_is_gone();
  bool command_ends_within(int milliseconds);

  const Target& target_;
  const Interrupts& interrupts_;
  uint64_t cgroup_id_ = 0;
  std::vector<Fd> processes_;   // pidfds of the named processes that still run
  std::vector<pid_t> threads_;  // the named threads that still run
  pid_t child_ = 0;
  Fd process_;  // a pidfd of the command
  Fd channel_;  // to the held child: a byte releases it, and it answers with exec's errno
  Ending ending_ = Ending::kNotYet;
  bool signalled_late_ = false;
  Time began_{};
  Time ended_{};
};

}  // namespace pmuscope
