#include "cli/check/known_workload.h"

#include <fmt/core.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <csignal>
#include <cstring>
#include <random>
#include <tuple>
#include <vector>

#include "base/duration.h"
#include "base/error.h"
#include "base/return_instruction.h"
#include "base/socket.h"
#include "events/perf/affinity.h"

namespace pmuscope {
namespace {

// A request or an answer on a socket. Its value has no meaning.
constexpr std::string_view kAnyByte = "y";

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

// Runs in a second process on the workload's CPU, so that the workload is preempted and has to
// wait. It spins for a moment at each request, and returns when the workload has ended.
void compete_on_request(const Fd& socket) {
  for (char request = 0; receive_whole(socket, &request, 1); send_whole(socket, kAnyByte)) {
    for (const Time end = Clock::now() + std::chrono::microseconds(300); Clock::now() < end;) {
    }
  }
}

// Stays runnable until the competitor has spun.
void yield_to(const Fd& competitor) {
  send_whole(competitor, kAnyByte);
  char answer = 0;
  while (::recv(competitor.get(), &answer, 1, MSG_DONTWAIT) < 0 && errno == EAGAIN) ::sched_yield();
}

void work_on_request(const Fd& socket, int cpu, const std::string& comm) {
  constexpr int kSleeps = 100;
  const CpuPin pin(cpu);
  if (!pin) return;
  const Fd competitor = fork_with_socket(compete_on_request).second;
  ::prctl(PR_SET_NAME, comm.c_str());
  MixedWork work;
  work.round();
  // Calibrate for 30 ms, so that one request takes about 300 ms.
  int rounds = 0;  // between two sleeps
  for (const Time end = Clock::now() + std::chrono::milliseconds(30); Clock::now() < end; ++rounds)
    work.round();
  rounds = 1 + rounds * 10 / kSleeps;
  for (char request = 0; receive_whole(socket, &request, 1);) {
    for (int sleep = 0; sleep < kSleeps; ++sleep) {
      for (int i = 0; i < rounds; ++i) work.round();
      yield_to(competitor);
      ::usleep(200);
    }
    const ThreadAccount account = ThreadAccount::of_caller();
    send_whole(socket, {reinterpret_cast<const char*>(&account), sizeof account});
  }
}

}  // namespace

VerifyWorkload::VerifyWorkload(int cpu)
    : comm_(fmt::format("verify-{:08x}", std::random_device()())) {
  std::tie(pid_, socket_) =
      fork_with_socket([&](const Fd& parent) { work_on_request(parent, cpu, comm_); });
}

VerifyWorkload::~VerifyWorkload() {
  ::kill(pid_, SIGKILL);
  ::waitpid(pid_, nullptr, 0);
}

ThreadAccount VerifyWorkload::run() const {
  ThreadAccount account;
  if (!send_whole(socket_, kAnyByte) || !receive_whole(socket_, &account, sizeof account)) {
    throw Error("the workload ended early; it needs about 25 MiB of memory, so check the limits");
  }
  // The child may still need this CPU to go to sleep. If we kept the CPU, the child would wait in
  // the run queue for longer than the account that it has already sent.
  ::usleep(1000);
  account.read_system_time_of(pid_);
  return account;
}

}  // namespace pmuscope
