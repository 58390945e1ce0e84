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
constexpr Duration kMostReleaseTime = std::chrono::hours(24);

// Shows in /proc that this process takes the signal, which would end any other.
void advertise_release_signal();

// What a signal asks for; the default if it came from kill.
Duration release_time(const siginfo_t& signal);

// The exporters in this pid namespace.
std::vector<pid_t> find_exporters();

// Throws Error.
void send_release(pid_t exporter, Duration time);

}  // namespace pmuscope
