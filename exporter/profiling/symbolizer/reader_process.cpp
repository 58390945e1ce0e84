#include "profiling/symbolizer/reader_process.h"

#include <linux/capability.h>
#include <malloc.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>

#include <array>
#include <cerrno>
#include <fstream>

#include "base/capabilities.h"
#include "base/file.h"
#include "profiling/sampler/records.h"
#include "profiling/symbolizer/stack_reader.h"

namespace pmuscope {
namespace {

constexpr rlim_t kMaxReaderBytes = 160 << 20;
constexpr Duration kStepTime = std::chrono::seconds(1);

// It fails to allocate before the kernel would end the exporter for its sake.
void limit_memory() {
  std::array<rlim_t, 6> pages{};  // the last is its data
  std::ifstream statm("/proc/self/statm");
  for (rlim_t& each : pages) statm >> each;
  const rlim_t bytes = pages.back() * ::getpagesize() + kMaxReaderBytes;
  const rlimit limit{bytes, bytes};
  ::setrlimit(RLIMIT_DATA, &limit);
  std::ofstream("/proc/self/oom_score_adj") << 1000;
  // Otherwise the threshold rises, and a symbol table that was read once stays resident.
  ::mallopt(M_MMAP_THRESHOLD, 128 << 10);
}

void send_message(const Fd& socket, const ReaderMessage& message) {
  const std::string bytes = encode(message);
  for (std::string_view rest = bytes; !rest.empty();) {
    const ssize_t sent =
        TEMP_FAILURE_RETRY(::send(socket.get(), rest.data(), rest.size(), MSG_NOSIGNAL));
    if (sent < 0) ::_exit(0);
    rest.remove_prefix(sent);
  }
}

void read_samples(const Fd& ring_fd, const Fd& socket) {
  limit_memory();
  require_descriptors(0);
  uint64_t flushed = 0;
  StackReader reader(
      system_clocks(), std::random_device()(), [&](StackBatch batch, uint64_t unread) {
        send_message(socket,
                     {reader_cpu_seconds(system_clocks()), flushed, unread, std::move(batch)});
      });
  SampleRing ring(ring_fd.get(), [&](ProfileSample& taken) { reader.add(taken); });
  keep_only_capabilities(naming_capabilities());
  // A core file would have other processes' stacks in it.
  ::prctl(PR_SET_DUMPABLE, 0, 0, 0, 0);

  ReaderOrder order;
  std::array<pollfd, 2> waits = {{{socket.get(), POLLIN}, {ring.descriptor(), POLLIN}}};
  for (Time next_step = Clock::now();;) {
    const auto wait = std::chrono::ceil<std::chrono::milliseconds>(next_step - Clock::now());
    ::poll(waits.data(), waits.size(), std::max(0, static_cast<int>(wait.count())));
    if (waits[0].revents != 0 &&
        ::recv(socket.get(), &order, sizeof(order), MSG_WAITALL) != sizeof(order)) {
      return;
    }
    ring.read(kStepTime / 4);
    if (order.flush == flushed && Clock::now() < next_step) continue;
    reader.step(order.allowance, order.flush != flushed);
    flushed = order.flush;
    send_message(socket, {reader_cpu_seconds(system_clocks()), flushed});
    next_step = Clock::now() + kStepTime;
  }
}

}  // namespace

std::vector<int> naming_capabilities() {
  return {CAP_SYS_PTRACE, CAP_DAC_READ_SEARCH, CAP_SYSLOG, CAP_CHECKPOINT_RESTORE};
}

void run_reader(Fd ring, Fd socket) {
  try {
    read_samples(std::move(ring), socket);
  } catch (const std::exception& error) {
    send_message(socket,
                 {.cpu_seconds = reader_cpu_seconds(system_clocks()), .error = error.what()});
  }
  ::_exit(0);
}

}  // namespace pmuscope
