#pragma once

#include <algorithm>
#include <csignal>

#include "base/duration.h"

// How `release` asks `serve` to give up its hardware counters. It is a signal and not a route, so
// that only the exporter's own user and root can ask.
namespace pmuscope {

constexpr int kReleaseSignal = SIGUSR1;
constexpr Duration kDefaultReleaseTime = std::chrono::minutes(10);
constexpr Duration kMaxReleaseTime = std::chrono::hours(24);

// Installs a handler, so that /proc shows that this process catches the signal. `release` checks
// for the handler, because the signal would kill any other process.
inline void advertise_release_signal() {
  std::signal(kReleaseSignal, [](int) {});
}

// How long the signal asks to release the counters. A plain `kill -USR1` gives the default.
inline Duration release_time(const siginfo_t& signal) {
  if (signal.si_code != SI_QUEUE) return kDefaultReleaseTime;
  return std::clamp<Duration>(std::chrono::seconds(signal.si_int), {}, kMaxReleaseTime);
}

}  // namespace pmuscope
