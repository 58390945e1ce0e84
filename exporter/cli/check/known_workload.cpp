#include "cli/check/known_workload.h"

#include <fmt/core.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <array>
#include <csignal>
#include <cstring>
#include <random>
#include <vector>

#include "base/duration.h"
#include "base/error.h"
#include "base/return_instruction.h"
#include "events/perf/affinity.h"

namespace pmuscope {
namespace {

// The work comes in short, equal rounds, so that a multiplexed counter sees a fair part of it.
class MixedWork {
 public:
  MixedWork() {
    // Pages this far apart compete for one set of a TLB. If the address space is too small, the
    // stride is halved until the region fits.
    char* region = nullptr;
    size_t stride = size_t{16} << 30;
    while ((region = map(kFarPages * stride, PROT_NONE)) == nullptr && stride > page_bytes_)
      stride /= 2;
    if (region == nullptr || faulting_ == nullptr) ::_exit(1);
    for (size_t i = 0; i < kFarPages; ++i) {
      char* page = region + i * stride;
      if (::mprotect(page, page_bytes_, PROT_READ | PROT_WRITE) != 0) ::_exit(1);
      std::memcpy(page, &kReturnInstruction, sizeof kReturnInstruction);
      __builtin___clear_cache(page, page + sizeof kReturnInstruction);
      // A security policy may forbid making code; instruction TLB misses are then few.
      const bool is_code = i % 2 == 0 && ::mprotect(page, page_bytes_, PROT_READ | PROT_EXEC) == 0;
      (is_code ? code_ : data_).push_back(page);
    }
  }

  void round() {
    // TLB misses, for instructions and for data.
    for (int pass = 0; pass < 4; ++pass) {
      for (char* page : code_) reinterpret_cast<void (*)()>(page)();
      for (volatile char* page : data_) static_cast<void>(*page);
      for (volatile char* page : data_) *page = 1;
    }
    // Arithmetic, unpredictable branches and cache misses.
    for (int turn = 0; turn < 20'000; ++turn) {
      state_ = state_ * 6364136223846793005 + 1;
      volatile char& cell = cells_[(state_ >> 32) % cells_.size()];
      if (state_ >> 59 == 0) cell = static_cast<char>(cell + 1);
    }
    // Page faults.
    for (size_t i = 0; i < kFaults; ++i)
      static_cast<volatile char*>(faulting_)[i * page_bytes_] = 1;
    ::madvise(faulting_, kFaults * page_bytes_, MADV_DONTNEED);
  }

 private:
  static constexpr size_t kFarPages = 512;
  static constexpr size_t kFaults = 8;

  static char* map(size_t bytes, int protection) {
    void* memory =
        ::mmap(nullptr, bytes, protection, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return memory == MAP_FAILED ? nullptr : static_cast<char*>(memory);
  }

  size_t page_bytes_ = static_cast<size_t>(::getpagesize());
  char* faulting_ = map(kFaults * page_bytes_, PROT_READ | PROT_WRITE);
  std::vector<char*> code_;
  std::vector<char*> data_;
  std::vector<char> cells_ = std::vector<char>(size_t{16} << 20);
  uint64_t state_ = 1;
};

template <typename Plain>
bool send_value(const Fd& socket, const Plain& value) {
  return ::send(socket.get(), &value, sizeof value, MSG_NOSIGNAL) == sizeof value;
}

template <typename Plain>
bool receive_value(const Fd& socket, Plain& value) {
  return TEMP_FAILURE_RETRY(::recv(socket.get(), &value, sizeof value, 0)) == sizeof value;
}

// A process on the caller's CPU, so that the caller is preempted and has to wait. It ends with
// the caller.
class Competitor {
 public:
  Competitor() {
    std::array<int, 2> ends{};
    if (::socketpair(AF_UNIX, SOCK_SEQPACKET, 0, ends.data()) != 0) ::_exit(1);
    socket_ = Fd(ends[0]);
    const Fd competitors_end(ends[1]);
    const pid_t pid = ::fork();
    if (pid < 0) ::_exit(1);
    if (pid > 0) return;
    socket_ = Fd();
    for (char turn = 0; receive_value(competitors_end, turn); send_value(competitors_end, turn)) {
      for (const Time end = Clock::now() + std::chrono::microseconds(300); Clock::now() < end;) {
      }
    }
    ::_exit(0);
  }

  void yield_to() const {
    char turn = 0;
    send_value(socket_, turn);
    while (::recv(socket_.get(), &turn, 1, MSG_DONTWAIT) < 0 && errno == EAGAIN) ::sched_yield();
  }

 private:
  Fd socket_;
};

[[noreturn]] void work_on_request(const Fd& socket, int cpu, const std::string& comm) {
  constexpr int kSleeps = 100;
  const CpuPin pin(cpu);
  if (!pin) ::_exit(1);
  const Competitor competitor;
  ::prctl(PR_SET_NAME, comm.c_str());
  MixedWork work;
  work.round();
  // Calibrate for 30 ms, so that one request takes about 300 ms.
  int rounds = 0;  // between two sleeps
  for (const Time end = Clock::now() + std::chrono::milliseconds(30); Clock::now() < end; ++rounds)
    work.round();
  rounds = 1 + rounds * 10 / kSleeps;
  for (char request = 0; receive_value(socket, request);) {
    for (int sleep = 0; sleep < kSleeps; ++sleep) {
      for (int i = 0; i < rounds; ++i) work.round();
      competitor.yield_to();
      ::usleep(200);
    }
    send_value(socket, ThreadAccount::of_caller());
  }
  ::_exit(0);
}

}  // namespace

VerifyWorkload::VerifyWorkload(int cpu)
    : comm_(fmt::format("verify-{:08x}", std::random_device()())) {
  std::array<int, 2> ends{};
  if (::socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    throw system_failure("start the workload", errno, "raise `ulimit -n`");
  }
  socket_ = Fd(ends[0]);
  const Fd childs_end(ends[1]);
  pid_ = ::fork();
  if (pid_ < 0) throw system_failure("start the workload", errno, "raise the limit on processes");
  if (pid_ > 0) return;
  socket_ = Fd();
  work_on_request(childs_end, cpu, comm_);
}

VerifyWorkload::~VerifyWorkload() {
  ::kill(pid_, SIGKILL);
  ::waitpid(pid_, nullptr, 0);
}

ThreadAccount VerifyWorkload::run() const {
  ThreadAccount account;
  if (!send_value(socket_, char{}) || !receive_value(socket_, account)) {
    throw Error("the workload ended early; it needs about 25 MiB of memory, so check the limits");
  }
  // The child may still need this CPU to go to sleep. If we kept the CPU, the child would wait in
  // the run queue for longer than the account that it has already sent.
  ::usleep(1000);
  account.read_system_time_of(pid_);
  return account;
}

}  // namespace pmuscope
