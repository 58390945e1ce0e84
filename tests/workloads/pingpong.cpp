// A switch storm: two tasks pass a byte back and forth through pipes.
//
//   pingpong CPU[,CPU_B] SECONDS TRIPS_PER_FAULT CGROUP_A [CGROUP_B]
//
// With two cgroup directories the tasks are processes; with one they are threads of one process.
// The first takes a page fault every TRIPS_PER_FAULT round trips, or never if that is 0.
// SIGUSR1 ends it early. Prints the switches, the seconds and the faults.

#include <sys/prctl.h>
#include <sys/wait.h>

#include <array>
#include <csignal>
#include <cstring>
#include <thread>

#include "known_work.h"

volatile std::sig_atomic_t told_to_end = 0;

int main(int argc, char** argv) {
  using namespace pmuscope::test;
  errno = EINVAL;
  require(argc == 5 || argc == 6, "arguments");
  std::signal(SIGUSR1, [](int) { told_to_end = 1; });
  pin(std::atoi(argv[1]));
  const double seconds = std::atof(argv[2]);
  const long trips_per_fault = std::atol(argv[3]);

  std::array<int, 2> there{};
  std::array<int, 2> back{};
  require(::pipe(there.data()) == 0 && ::pipe(back.data()) == 0, "pipe");
  const auto echo = [&] {
    if (const char* comma = std::strchr(argv[1], ',')) pin(std::atoi(comma + 1));
    for (char byte = 0; ::read(there[0], &byte, 1) == 1 && ::write(back[1], &byte, 1) == 1;) {
    }
  };
  if (argc == 6 && ::fork() == 0) {
    ::prctl(PR_SET_PDEATHSIG, SIGKILL);
    ::close(there[1]);
    join(std::string(argv[5]) + "/cgroup.procs");
    echo();
    std::_Exit(0);
  }
  join(std::string(argv[4]) + "/cgroup.procs");
  const std::jthread sibling = argc == 5 ? std::jthread(echo) : std::jthread();

  const auto round_trip = [&] {
    char byte = 0;
    require(::write(there[1], &byte, 1) == 1 && ::read(back[0], &byte, 1) == 1, "round trip");
  };
  round_trip();
  long trips = 0;
  long faults = 0;
  const double start = seconds_on(CLOCK_MONOTONIC);
  while (trips % 256 != 0 || (told_to_end == 0 && seconds_on(CLOCK_MONOTONIC) - start < seconds)) {
    round_trip();
    if (++trips; trips_per_fault != 0 && trips % trips_per_fault == 0) {
      fault(1);
      ++faults;
    }
  }
  std::printf("%ld %.6f %ld\n", 2 * trips, seconds_on(CLOCK_MONOTONIC) - start, faults);
  ::close(there[1]);
  ::wait(nullptr);
}
