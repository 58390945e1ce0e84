#pragma once

#include <optional>

#include "base/duration.h"

namespace pmuscope {

// Adds up the time during which something held.
class Stopwatch {
 public:
  void set_running(Time now, bool running) {
    before_ = elapsed(now);
    since_ = running ? std::optional(now) : std::nullopt;
  }

  Duration elapsed(Time now) const { return before_ + (now - since_.value_or(now)); }

 private:
  Duration before_{};
  std::optional<Time> since_;
};

}  // namespace pmuscope
