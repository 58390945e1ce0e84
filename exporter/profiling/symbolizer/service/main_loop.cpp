#include "profiling/symbolizer/service/main_loop.h"

#include <linux/capability.h>
#include <malloc.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>

#include <array>
#include <csignal>
#include <fstream>

#include "base/capabilities.h"
#include "base/file.h"
#include "base/socket.h"
#include "profiling/broker/broker_loop.h"
#include "profiling/broker/confinement.h"
#include "profiling/sampler/records.h"
#include "profiling/symbolizer/service/batcher.h"

namespace pmuscope {
namespace {

// How far the process's data may grow. The memory limits in the chart and the unit allow for it.
constexpr rlim_t kMaxSymbolizerBytes = 160 << 20;
constexpr Duration kStepTime = std::chrono::seconds(1);
// A flush waits this long for the samples that wait for the broker.
constexpr Duration kLongestFlush = std::chrono::seconds(1);
// The process ends itself if one round of its loop takes this long, and so is replaced.
constexpr unsigned kLongestRoundSeconds = 30;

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

// Exits if the server has gone.
void send_message(const Fd& socket, const SymbolizerMessage& message) {
  if (!send_whole(socket, encode(message))) ::_exit(0);
}

class SymbolizerLoop {
 public:
  explicit SymbolizerLoop(SymbolizerSetup& setup)
      : server_(setup.server),
        broker_(std::move(setup.broker)),
        batcher_(system_clocks(), broker_, setup.quarantine,
                 {setup.own, [this](StackBatch batch) { report(std::move(batch)); }}),
        ring_(setup.ring.get(), [this](ProfileSample& taken) { batcher_.add(taken); }) {}

  // Returns when the server has gone.
  void run() {
    batcher_.start_children();
    std::array<pollfd, 4> waits = {{{server_.get(), POLLIN},
                                    {batcher_.endings_descriptor(), POLLIN},
                                    {broker_.descriptor(), POLLIN},
                                    {ring_.descriptor(), POLLIN}}};
    for (;;) {
      const Time until = batcher_.can_resume() ? Time() : next_step_;
      const auto wait = std::chrono::ceil<std::chrono::milliseconds>(until - Clock::now());
      ::poll(waits.data(), waits.size(), static_cast<int>(std::max<int64_t>(0, wait.count())));
      ::alarm(kLongestRoundSeconds);
      if (waits[0].revents != 0 && !receive_whole(server_, &request_, sizeof(request_))) return;

      batcher_.note_endings();
      const bool has_read_all = ring_.read(kStepTime / 4);
      if (waits[2].revents != 0 || batcher_.is_waiting()) batcher_.resume();
      if (has_read_all) batcher_.close_ended();
      step_if_due();
    }
  }

 private:
  void report(std::optional<StackBatch> batch) {
    send_message(server_, {batcher_.cpu_seconds(), flushed_, std::move(batch)});
  }

  void step_if_due() {
    const Time now = Clock::now();
    const bool flushes = request_.flush != flushed_;
    if (flushes && !flush_ends_) next_step_ = flush_ends_.emplace(now + kLongestFlush);
    const bool is_due = now >= next_step_;
    if (!is_due && (!flushes || batcher_.is_waiting())) return;
    batcher_.step(request_.allowance, flushes);
    // A batch may have had to wait in its turn.
    if (!is_due && batcher_.is_waiting()) return;
    flushed_ = request_.flush;
    flush_ends_.reset();
    broker_.check_alive(now);
    report(std::nullopt);
    next_step_ = Clock::now() + kStepTime;
  }

  const Fd& server_;
  BrokerClient broker_;
  StackBatcher batcher_;
  SampleRing ring_;
  SymbolizerRequest request_;
  uint64_t flushed_ = 0;
  std::optional<Time> flush_ends_;
  Time next_step_ = Clock::now();
};

}  // namespace

std::vector<int> symbolizer_capabilities() {
  return {CAP_SYS_PTRACE, CAP_DAC_READ_SEARCH, CAP_SYSLOG, CAP_CHECKPOINT_RESTORE};
}

void run_continuous_broker(const Fd& notices, const Fd& walks, const Fd& symbolizer) {
  require_descriptors(0);
  Broker broker({.is_continuous = true});
  broker.take_walks(walks);
  RingReader ring(notices.get(), [&](const void* record) {
    broker.note_sampled(process_of(*static_cast<const pmu_sampled_process*>(record)));
  });
  keep_only_capabilities(symbolizer_capabilities());
  run_broker(broker, symbolizer, {.read = [&] { ring.read(); }});
}

void run_symbolizer(SymbolizerSetup setup) {
  ::prctl(PR_SET_NAME, "pmuscope-reader", 0, 0, 0);
  try {
    limit_memory();
    require_descriptors(0);
    std::signal(SIGALRM, SIG_DFL);
    // Nothing of a tenant's is read before the process is confined.
    SymbolizerLoop loop(setup);
    confine_parser();
    loop.run();
    ::_exit(0);
  } catch (const std::exception& error) {
    setup.quarantine.rest();
    send_message(setup.server, {.error = error.what()});
  }
  ::_exit(0);
}

}  // namespace pmuscope
