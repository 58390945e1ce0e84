#include "profiling/symbolizer/service/main_loop.h"

#include <linux/capability.h>
#include <malloc.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>

#include <array>
#include <fstream>

#include "base/capabilities.h"
#include "base/file.h"
#include "base/socket.h"
#include "profiling/sampler/records.h"
#include "profiling/symbolizer/service/batcher.h"

namespace pmuscope {
namespace {

// How far the process's data may grow. The memory limits in the chart and the unit allow for it.
constexpr rlim_t kMaxSymbolizerBytes = 160 << 20;
constexpr Duration kStepTime = std::chrono::seconds(1);

// Makes this process's allocations fail, or the kernel end this process, before a shortage of
// memory could end the server.
void limit_memory() {
  std::array<rlim_t, 6> pages{};  // the last field is the size of the data
  std::ifstream statm("/proc/self/statm");
  for (rlim_t& each : pages) statm >> each;
  const rlim_t bytes = pages.back() * ::getpagesize() + kMaxSymbolizerBytes;
  const rlimit limit{bytes, bytes};
  ::setrlimit(RLIMIT_DATA, &limit);
  std::ofstream("/proc/self/oom_score_adj") << 1000;
  // Fix malloc's threshold. Otherwise it rises, and a symbol table that was read once stays
  // resident.
  ::mallopt(M_MMAP_THRESHOLD, 128 << 10);
}

// Adds the CPU time to the message, and exits if the server has gone.
void send_message(const Fd& socket, SymbolizerMessage message) {
  message.cpu_seconds = symbolizer_cpu_seconds(system_clocks());
  if (!send_whole(socket, encode(message))) ::_exit(0);
}

void read_samples(const Fd& ring_fd, const Fd& socket) {
  limit_memory();
  require_descriptors(0);
  uint64_t flushed = 0;
  StackBatcher batcher(system_clocks(), std::random_device()(), [&](StackBatch batch) {
    send_message(socket, {.flushed = flushed, .batch = std::move(batch)});
  });
  SampleRing ring(ring_fd.get(), [&](ProfileSample& taken) { batcher.add(taken); });
  keep_only_capabilities(symbolizer_capabilities());
  // A core file would have other processes' stacks in it.
  ::prctl(PR_SET_DUMPABLE, 0, 0, 0, 0);

  SymbolizerRequest request;
  std::array<pollfd, 2> waits = {{{socket.get(), POLLIN}, {ring.descriptor(), POLLIN}}};
  for (Time next_step = Clock::now();;) {
    const auto wait = std::chrono::ceil<std::chrono::milliseconds>(next_step - Clock::now());
    ::poll(waits.data(), waits.size(), std::max(0, static_cast<int>(wait.count())));
    if (waits[0].revents != 0 && !receive_whole(socket, &request, sizeof(request))) return;
    ring.read(kStepTime / 4);
    if (request.flush == flushed && Clock::now() < next_step) continue;
    batcher.step(request.allowance, request.flush != flushed);
    flushed = request.flush;
    send_message(socket, {.flushed = flushed});
    next_step = Clock::now() + kStepTime;
  }
}

}  // namespace

std::vector<int> symbolizer_capabilities() {
  return {CAP_SYS_PTRACE, CAP_DAC_READ_SEARCH, CAP_SYSLOG, CAP_CHECKPOINT_RESTORE};
}

void run_symbolizer(Fd ring, Fd socket) {
  try {
    read_samples(ring, socket);
  } catch (const std::exception& error) {
    send_message(socket, {.error = error.what()});
  }
  ::_exit(0);
}

}  // namespace pmuscope
