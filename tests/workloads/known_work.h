#pragma once

#include <fcntl.h>
#include <sched.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <string>

// Pieces of work whose counts are known, for the workload programs.
namespace pmuscope::test {

inline void require(bool done, const std::string& what) {
  if (done) return;
  std::perror(what.c_str());
  std::_Exit(1);
}

inline double seconds_on(clockid_t clock) {
  timespec now{};
  ::clock_gettime(clock, &now);
  return static_cast<double>(now.tv_sec) + static_cast<double>(now.tv_nsec) * 1e-9;
}

// Moves the caller, by a cgroup's cgroup.procs, cgroup.threads or tasks file.
// Before Linux 6.2, joining a cpuset would also undo a pin.
inline void join(const std::string& file) {
  cpu_set_t cpus;
  require(::sched_getaffinity(0, sizeof cpus, &cpus) == 0, "sched_getaffinity");
  const int fd = ::open(file.c_str(), O_WRONLY | O_CLOEXEC);
  require(fd >= 0 && ::write(fd, "0", 1) == 1, file);
  ::close(fd);
  require(::sched_setaffinity(0, sizeof cpus, &cpus) == 0, "sched_setaffinity");
}

inline void pin(int cpu) {
  cpu_set_t set;
  CPU_ZERO(&set);
  CPU_SET(cpu, &set);
  require(::sched_setaffinity(0, sizeof(set), &set) == 0, "pin");
}

inline char* map_bytes(size_t bytes, int flags = MAP_PRIVATE) {
  void* memory = ::mmap(nullptr, bytes, PROT_READ | PROT_WRITE, flags | MAP_ANONYMOUS, -1, 0);
  require(memory != MAP_FAILED, "mmap");
  return static_cast<char*>(memory);
}

// Takes exactly this many page faults.
inline void fault(long count) {
  constexpr long kPages = 64;  // too few for a huge page
  // Not static: a child that is forked while another thread sets one would wait for ever.
  const long page = ::sysconf(_SC_PAGESIZE);
  thread_local char* const memory = map_bytes(kPages * page);
  thread_local long next = 0;
  for (; count > 0; --count) {
    static_cast<volatile char*>(memory)[next * page] = 1;
    next = (next + 1) % kPages;
    if (next == 0) ::madvise(memory, kPages * page, MADV_DONTNEED);
  }
}

}  // namespace pmuscope::test
