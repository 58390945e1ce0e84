#pragma once

#include <sys/types.h>

#include <csignal>
#include <vector>

#include "base/duration.h"

// How `release` asks `serve` to give up its hardware counters. It is a signal and not a route, so
// that only the exporter's own user and root can ask.
namespace pmuscope {

constexpr int kReleaseSignal = SIGUSR1;
constexpr Duration kDefaultReleaseTime = std::chrono::minutes(10);
constexpr Duration kMaxReleaseTime = std::chrono::hours(24);

// Installs a handler, so that /proc shows that this process catches the signal. `release` checks
// for the handler, because the signal would kill any other process.
void advertise_release_signal();

// How long the signal asks to release the counters. A plain `kill -USR1` gives the default.
Duration release_time(const siginfo_t& signal);

// The exporters in this pid namespace.
std::vector<pid_t> find_exporters();

// Throws Error.
void send_release(pid_t exporter, Duration time);

}  // namespace pmuscope
