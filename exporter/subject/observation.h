#pragma once

#include <sys/types.h>

#include <vector>

#include "base/fd.h"
#include "probe/target.h"
#include "subject/interrupts.h"
#include "subject/subject.h"

namespace pmuscope {

// One run of a subject, from its start to whichever comes first: its end, the duration, or Ctrl-C.
class Observation {
 public:
  // A command is forked and held before exec, so that target() can be armed first. With
  // `keep_stdout` its standard output goes to standard error. Throws Error.
  Observation(const Subject& subject, const Interrupts& interrupts, bool keep_stdout);
  Observation(const Observation&) = delete;
  ~Observation();

  const Target& target() const { return target_; }

  // Starts the clock and the command. Throws Error if it cannot be run.
  void begin();

  // Waits at most `longest`, or until one of `also` is readable. Returns whether the run goes on.
  bool wait(Duration longest, const std::vector<int>& also = {});

  double seconds() const { return to_seconds(ended_ - began_); }
  bool interrupted() const { return ending_ == Ending::kInterrupt; }
  // Also by a signal that came after the run's end.
  bool told_to_stop() const { return interrupted() || signalled_late_; }
  bool exited() const { return ending_ == Ending::kExit; }

  // The exit status of a command that has ended by itself; otherwise 0.
  int own_status() const;

  // Ends a command that still runs, and returns the status to exit with.
  int finish();

 private:
  enum class Ending { kNotYet, kExit, kDuration, kInterrupt };

  void fork_command(bool keep_stdout);
  bool cgroup_is_gone() const;
  bool command_ends_within(int milliseconds);

  const Subject& subject_;
  const Interrupts& interrupts_;
  Target target_{};
  pid_t child_ = 0;
  Fd process_;  // a pidfd
  Fd channel_;  // to the held child: a byte releases it, and it answers with exec's errno
  Ending ending_ = Ending::kNotYet;
  bool signalled_late_ = false;
  Time began_{};
  Time ended_{};
};

}  // namespace pmuscope
