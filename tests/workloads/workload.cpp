// Does known amounts of work. Each argument is a step, done in order:
//
//   faults=N        take N page faults
//   fault-rate=N    take N page faults a second, for ever
//   spin=SECONDS    use this much CPU time
//   kernel=SECONDS  use this much CPU time, nearly all of it in the kernel
//   majors=FILE     write 200 pages to a new file, drop them from memory and touch each
//   nice=N          take this niceness
//   batch           take the policy SCHED_BATCH
//   sleeps=N        sleep N times
//   nap=SECONDS     sleep this long
//   bursts=N        N times, take 200 page faults and sleep for 20 ms
//   populate=N      have the kernel fill N pages when it maps them
//   renames=SECONDS take new names as fast as possible
//   moves=A,B       join these two cgroup.procs files by turns, for ever
//   idlers=N        start N threads that sleep for ever
//   shootdowns=N    make N TLB flushes of a sibling thread on CPU 1, from CPU 0
//   unmaps=N        the same, each by munmap
//   hold=MIB        touch this much memory and keep it
//   hold-huge=MIB   the same, asking for huge pages
//   name=TEXT       rename the thread
//   pin=CPU         stay on this CPU
//   join=FILE       join the cgroup that has this cgroup.procs, cgroup.threads or tasks file
//   say=TEXT        print a line
//   pause           sleep for ever
//   stop            wait for SIGCONT
//   exit-thread     end this thread alone
//   exec=PROGRAM    do the remaining steps in another copy of this program
//   forever         do the remaining steps again and again
//   names=N         as forks, each with a name of its own
//   forks=N         do the remaining steps in N processes, one after the other
//   reuses=N        as forks, each with the pid that the last one has just freed
//   threads=N       do the remaining steps in N threads at once
//   beside=N        do the next N steps in another thread, and go on with the rest
//   visit=DIR       do the remaining steps in a process in each cgroup under DIR, in turn
//   sleepers=DIR    keep a process in each cgroup under DIR, waking every second
//   churn=PREFIX,N  make and remove N cgroups in turn, doing the remaining steps in each

#include <linux/sched.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include <array>
#include <atomic>
#include <csignal>
#include <cstring>
#include <filesystem>
#include <span>
#include <thread>
#include <vector>

#include "known_work.h"

namespace pmuscope::test {
namespace {

using Steps = std::span<char*>;

void run_steps(Steps steps);

template <typename Work>
pid_t fork_to(const Work& work) {
  const pid_t child = ::fork();
  require(child >= 0, "fork");
  if (child != 0) return child;
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);
  work();
  std::_Exit(0);
}

void spin(double seconds) {
  const double end = seconds_on(CLOCK_THREAD_CPUTIME_ID) + seconds;
  while (seconds_on(CLOCK_THREAD_CPUTIME_ID) < end) {
    for (int i = 0; i < 100'000; ++i) asm volatile("");
  }
}

void work_in_kernel(double seconds) {
  const int zeros = ::open("/dev/zero", O_RDONLY | O_CLOEXEC);
  std::vector<char> buffer(4 << 20);
  const double end = seconds_on(CLOCK_THREAD_CPUTIME_ID) + seconds;
  while (seconds_on(CLOCK_THREAD_CPUTIME_ID) < end) {
    require(::read(zeros, buffer.data(), buffer.size()) > 0, "/dev/zero");
  }
}

void take_major_faults(const std::string& file) {
  const auto page = static_cast<size_t>(::sysconf(_SC_PAGESIZE));
  const std::vector<char> data(200 * page, 1);
  const int fd = ::open(file.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
  require(fd >= 0 && ::unlink(file.c_str()) == 0, file);
  require(::write(fd, data.data(), data.size()) > 0 && ::fsync(fd) == 0, file);
  ::posix_fadvise(fd, 0, 0, POSIX_FADV_DONTNEED);
  void* pages = ::mmap(nullptr, data.size(), PROT_READ, MAP_SHARED, fd, 0);
  require(pages != MAP_FAILED && ::madvise(pages, data.size(), MADV_RANDOM) == 0, file);
  for (size_t at = 0; at < data.size(); at += page)
    static_cast<void>(static_cast<volatile char*>(pages)[at]);
}

[[noreturn]] void fault_steadily(double per_second) {
  const double start = seconds_on(CLOCK_MONOTONIC);
  for (long done = 0;; ::usleep(5000)) {
    const auto due = static_cast<long>((seconds_on(CLOCK_MONOTONIC) - start) * per_second);
    fault(due - done);
    done = due;
  }
}

void shoot_down(long count, bool unmaps) {
  std::atomic<long> beats = 0;
  const std::jthread sibling([&beats](const std::stop_token& stop) {
    pin(1);
    while (!stop.stop_requested()) ++beats;
  });
  pin(0);
  char* page = map_bytes(1);
  for (; count > 0; --count) {
    // A flush reaches the sibling only while it runs.
    for (const long before = beats; beats < before + 2;) {
    }
    *static_cast<volatile char*>(page) = 1;
    if (unmaps) {
      ::munmap(page, 1);
      page = map_bytes(1);
    } else {
      ::madvise(page, 1, MADV_DONTNEED);
    }
  }
  ::munmap(page, 1);
}

void hold(size_t bytes, bool huge) {
  char* memory = map_bytes(bytes);
  if (huge) ::madvise(memory, bytes, MADV_HUGEPAGE);
  std::memset(memory, 1, bytes);
}

void take_new_names(double seconds) {
  const double end = seconds_on(CLOCK_MONOTONIC) + seconds;
  for (long i = 0; i % 64 != 0 || seconds_on(CLOCK_MONOTONIC) < end; ++i) {
    ::prctl(PR_SET_NAME, std::to_string(i).c_str());
    if (i % 16 == 0) fault(1);
  }
}

[[noreturn]] void keep_moving(const std::string& files) {
  const size_t comma = files.find(',');
  const std::array fds = {::open(files.substr(0, comma).c_str(), O_WRONLY | O_CLOEXEC),
                          ::open(files.substr(comma + 1).c_str(), O_WRONLY | O_CLOEXEC)};
  for (size_t i = 0;; ++i) require(::write(fds[i % 2], "0", 1) == 1, files);
}

void start_idlers(long count) {
  pthread_attr_t small;
  ::pthread_attr_init(&small);
  ::pthread_attr_setstacksize(&small, 128 << 10);
  ::pthread_attr_setguardsize(&small, 0);
  const auto idle = [](void*) -> void* {
    for (;;) ::pause();
  };
  for (pthread_t thread{}; count > 0; --count) {
    errno = ::pthread_create(&thread, &small, idle, nullptr);
    require(errno == 0, "pthread_create");
  }
}

void visit_each(const std::string& directory, Steps steps) {
  for (const auto& entry : std::filesystem::directory_iterator(directory)) {
    if (!entry.is_directory()) continue;
    const pid_t child = fork_to([&] {
      join(entry.path() / "cgroup.procs");
      run_steps(steps);
    });
    ::waitpid(child, nullptr, 0);
  }
}

void keep_sleepers(const std::string& directory) {
  for (const auto& entry : std::filesystem::directory_iterator(directory)) {
    if (!entry.is_directory()) continue;
    fork_to([&entry] {
      join(entry.path() / "cgroup.procs");
      for (;; ::sleep(1)) fault(1);
    });
  }
}

void churn(const std::string& prefix, long count, Steps steps) {
  for (long i = 0; i < count; ++i) {
    const std::string directory = prefix + std::to_string(i);
    require(::mkdir(directory.c_str(), 0755) == 0, directory);
    const pid_t child = fork_to([&] {
      join(directory + "/cgroup.procs");
      ::prctl(PR_SET_NAME, ("churn" + std::to_string(i % 100)).c_str());
      run_steps(steps);
    });
    ::waitpid(child, nullptr, 0);
    while (::rmdir(directory.c_str()) != 0) require(errno == EBUSY, directory);
  }
}

void reuse_pid(long count, Steps steps) {
  pid_t pid = fork_to([] {});
  for (long i = 0; ::waitpid(pid, nullptr, 0) == pid && i < count; ++i) {
    clone_args arguments{
        .exit_signal = SIGCHLD, .set_tid = reinterpret_cast<uintptr_t>(&pid), .set_tid_size = 1};
    const long child = ::syscall(SYS_clone3, &arguments, sizeof arguments);
    require(child >= 0, "clone3");
    if (child != 0) continue;
    run_steps(steps);
    std::_Exit(0);
  }
}

// Returns false if the step is not one that takes over the remaining steps.
bool run_branch(const std::string& step, const std::string& value, Steps rest) {
  const long number = std::atol(value.c_str());
  if (step == "forks") {
    for (long i = 0; i < number; ++i) ::waitpid(fork_to([&] { run_steps(rest); }), nullptr, 0);
  } else if (step == "reuses") {
    reuse_pid(number, rest);
  } else if (step == "forever") {
    for (;;) run_steps(rest);
  } else if (step == "names") {
    for (long i = 0; i < number; ++i) {
      const pid_t child = fork_to([&] {
        ::prctl(PR_SET_NAME, ("name" + std::to_string(i)).c_str());
        run_steps(rest);
      });
      ::waitpid(child, nullptr, 0);
    }
  } else if (step == "visit") {
    visit_each(value, rest);
  } else if (step == "threads") {
    std::vector<std::jthread> threads(number);
    for (std::jthread& thread : threads) thread = std::jthread(run_steps, rest);
  } else if (step == "beside") {
    const std::jthread thread(run_steps, rest.first(number));
    run_steps(rest.subspan(number));
  } else if (step == "churn") {
    const size_t comma = value.rfind(',');
    churn(value.substr(0, comma), std::atol(&value[comma + 1]), rest);
  } else if (step == "exec") {
    require(::execv(value.c_str(), rest.data() - 1) == 0, value);
  } else {
    return false;
  }
  return true;
}

void run_steps(Steps steps) {
  for (size_t i = 0; i < steps.size(); ++i) {
    const std::string argument = steps[i];
    const std::string step = argument.substr(0, argument.find('='));
    const std::string value = argument.substr(std::min(step.size() + 1, argument.size()));
    const long number = std::atol(value.c_str());
    if (run_branch(step, value, steps.subspan(i + 1))) return;
    if (step == "faults") {
      fault(number);
    } else if (step == "fault-rate") {
      fault_steadily(static_cast<double>(number));
    } else if (step == "spin") {
      spin(std::atof(value.c_str()));
    } else if (step == "kernel") {
      work_in_kernel(std::atof(value.c_str()));
    } else if (step == "majors") {
      take_major_faults(value);
    } else if (step == "nice") {
      require(::setpriority(PRIO_PROCESS, 0, static_cast<int>(number)) == 0, argument);
    } else if (step == "batch") {
      const sched_param none{};
      require(::sched_setscheduler(0, SCHED_BATCH, &none) == 0, argument);
    } else if (step == "sleeps") {
      for (long done = 0; done < number; ++done) ::usleep(100);
    } else if (step == "nap") {
      ::usleep(static_cast<useconds_t>(1e6 * std::atof(value.c_str())));
    } else if (step == "bursts") {
      for (long done = 0; done < number; ++done, ::usleep(20'000)) fault(200);
    } else if (step == "populate") {
      map_bytes(number * ::sysconf(_SC_PAGESIZE), MAP_SHARED | MAP_POPULATE);
    } else if (step == "renames") {
      take_new_names(std::atof(value.c_str()));
    } else if (step == "moves") {
      keep_moving(value);
    } else if (step == "idlers") {
      start_idlers(number);
    } else if (step == "stop") {
      ::raise(SIGSTOP);
    } else if (step == "exit-thread") {
      ::syscall(SYS_exit, 0);
    } else if (step == "shootdowns" || step == "unmaps") {
      shoot_down(number, step == "unmaps");
    } else if (step == "hold" || step == "hold-huge") {
      hold(number << 20, step == "hold-huge");
    } else if (step == "name") {
      ::prctl(PR_SET_NAME, value.c_str());
    } else if (step == "pin") {
      pin(static_cast<int>(number));
    } else if (step == "join") {
      join(value);
    } else if (step == "say") {
      ::dprintf(STDOUT_FILENO, "%s\n", value.c_str());
    } else if (step == "sleepers") {
      keep_sleepers(value);
    } else {
      errno = EINVAL;
      require(step == "pause", argument);
      ::pause();
    }
  }
}

}  // namespace
}  // namespace pmuscope::test

int main(int argc, char** argv) { pmuscope::test::run_steps({argv + 1, argv + argc}); }
