#pragma once

#include <stop_token>

#include "base/duration.h"

namespace pmuscope {

// The clocks that control logic reads and waits on. A test supplies fake clocks that advance only
// on request, so it can simulate minutes in an instant.
class Clocks {
 public:
  virtual ~Clocks() = default;

  virtual Time now() const = 0;

  // Seconds since 1970.
  virtual double unix_seconds_at(Time time) const = 0;
  double unix_now() const { return unix_seconds_at(now()); }

  // How long the host has been suspended since it booted. now() stands still during a suspend.
  virtual Duration time_suspended() const = 0;

  // The CPU time of all threads of this process, and that of its children that have ended.
  virtual double cpu_seconds() const = 0;
  virtual double children_cpu_seconds() const = 0;

  // Returns early if a stop is requested.
  virtual void sleep(Duration time, const std::stop_token& stop) = 0;
};

// The kernel's clocks. Any thread may use them.
Clocks& system_clocks();

}  // namespace pmuscope
