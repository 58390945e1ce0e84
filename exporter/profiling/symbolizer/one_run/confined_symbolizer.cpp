#include "profiling/symbolizer/one_run/confined_symbolizer.h"

#include <sys/prctl.h>

#include <algorithm>
#include <optional>

#include "base/socket.h"
#include "base/text.h"
#include "profiling/broker/brokered_file.h"
#include "profiling/broker/child_process.h"
#include "profiling/broker/confinement.h"
#include "profiling/broker/packets.h"
#include "profiling/symbolizer/recorder.h"
#include "profiling/symbolizer/sample_bytes.h"
#include "profiling/symbolizer/symbolizer.h"

namespace pmuscope {
namespace {

constexpr size_t kMaxOneRunUnwindBytes = 96 << 20;
constexpr size_t kBytesSentAtOnce = 128 << 10;

// Each call of the sink becomes one of these, and then its arguments.
enum class SinkCall : char { kProcess, kChanges, kSample, kForget, kEnd };

// This saves the copy that as_block() makes.
bool send_block(const Fd& socket, std::string_view bytes) {
  return send_whole(socket, bytes_of(uint64_t{bytes.size()})) && send_whole(socket, bytes);
}

// The plain part of a MemoryChange.
struct ChangeFields {
  MemoryChange::Kind kind;
  uint32_t pid, parent_pid;
  uint64_t time_ns, start, end, file_offset, device, inode;
};

std::vector<MemoryChange> take_changes(ByteReader& bytes) {
  std::vector<MemoryChange> changes(bytes.read<uint64_t>());
  for (MemoryChange& change : changes) {
    const auto plain = bytes.read<ChangeFields>();
    change = {plain.kind,
              plain.time_ns,
              plain.pid,
              plain.parent_pid,
              {plain.start, plain.end, plain.file_offset, plain.device, plain.inode,
               std::string(take_list(bytes))}};
  }
  return changes;
}

// Passes the parent's calls on to the sink. Returns nothing if the parent has gone.
std::optional<ConfinedSymbolizer::RunFacts> replay_calls(const Fd& parent, SampleSink& sink) {
  for (std::string block; receive_block(parent, block);) {
    for (ByteReader bytes(block); !bytes.at_end();) {
      switch (bytes.read<SinkCall>()) {
        case SinkCall::kProcess:
          sink.add_process(bytes.read<SampledProcess>());
          send_block(parent, {});
          break;
        case SinkCall::kChanges:
          sink.add_changes(take_changes(bytes));
          break;
        case SinkCall::kSample:
          take_sample(bytes, [&](const Sample& sample) { sink.add_sample(sample); });
          break;
        case SinkCall::kForget:
          sink.forget_before(bytes.read<uint64_t>());
          break;
        case SinkCall::kEnd:
          return bytes.read<ConfinedSymbolizer::RunFacts>();
      }
    }
  }
  return std::nullopt;
}

// Files are fetched only once the sampling has ended, and only for code that is in a stack.
void allow_fetching(const Recording& recording, const Fd& fetcher) {
  for (const CodeOrigin& origin : recording.origins) {
    if (origin.kind != FrameKind::kNative) continue;
    origin.file->fetch = [&fetcher, path = origin.file->path](const std::string& build_id) {
      return fetch_debug_file(fetcher, build_id, path);
    };
  }
}

// The answer is an empty block and then the results, or else a block with the cause of a failure.
// The process exits here, since freeing its tables and closing its files would only take time.
[[noreturn]] void symbolize_one_run(const Fd& parent, Fd broker_socket, const Fd& fetcher,
                                    const ConfinedSymbolizer::Options& options,
                                    const ConfinedSymbolizer::Analysis& analysis) {
  confine_parser();
  BrokerClient broker(std::move(broker_socket));
  ProcessTable processes(broker, ProcessTable::Feed::kSideBand);
  std::optional<UnwindTables> tables(kMaxOneRunUnwindBytes);
  Recorder recorder(processes, *tables,
                    {.annotates = options.annotates, .runtime_frames = options.runtime_frames});
  const auto facts = replay_calls(parent, recorder);
  if (!facts) ::_exit(0);
  Recording recording = recorder.take();
  tables.reset();
  if (fetcher) allow_fetching(recording, fetcher);

  Symbolizer symbolizer(Symbolizer::Mode::kOneRun);
  if (std::ranges::count(recording.origins, FrameKind::kKernel, &CodeOrigin::kind) > 0) {
    read_lent_text(broker, BrokerCall::kLendKernelSymbols,
                   [&](std::istream&& text) { symbolizer.read_kernel_symbols(std::move(text)); });
  }
  symbolizer.symbolize(recording, processes.files());

  Profile& profile = recording.profile;
  profile.start_unix_ns = facts->start_unix_ns;
  profile.seconds = facts->seconds;
  SampleLosses losses = facts->losses;
  losses.samples += profile.losses.samples;
  losses.stacks += profile.losses.stacks;
  losses.memory_changes += processes.spaces().dropped_changes();
  profile.losses = losses;

  const std::vector<std::string> results = analysis(recording, processes.files());
  send_block(parent, {});
  send_block(parent, bytes_of(uint64_t{results.size()}));
  for (const std::string& result : results) send_block(parent, result);
  ::_exit(0);
}

}  // namespace

ConfinedSymbolizer::ConfinedSymbolizer(Options options, const Analysis& analysis)
    : broker_(options.annotates) {
  const Fd fetcher = options.fetches_debug_files ? fetcher_.emplace().take_socket() : Fd();
  Fd parent;
  std::tie(socket_, parent) = socket_pair();
  Fd broker = broker_.take_socket();
  pid_ = fork_helper({parent.get(), broker.get(), fetcher.get(), STDERR_FILENO}, [&] {
    ::prctl(PR_SET_NAME, "pmuscope-reader", 0, 0, 0);
    try {
      symbolize_one_run(parent, std::move(broker), fetcher, options, analysis);
    } catch (const std::exception& error) {
      send_block(parent, error.what());
    }
  });
}

ConfinedSymbolizer::~ConfinedSymbolizer() { end_helper(pid_); }

// If the process has ended, results() reports that. The sampler's callbacks must not throw.
void ConfinedSymbolizer::flush() { send_block(socket_, std::exchange(unsent_, {})); }

void ConfinedSymbolizer::add_process(const SampledProcess& process) {
  broker_.note_sampled(process);
  unsent_.append(bytes_of(SinkCall::kProcess)).append(bytes_of(process));
  flush();
  // Wait until /proc has been read, since the next changes must include all that came before that.
  // The answer is left in the socket if it is the cause of a failure.
  uint64_t size = 0;
  const ssize_t got =
      TEMP_FAILURE_RETRY(::recv(socket_.get(), &size, sizeof(size), MSG_PEEK | MSG_WAITALL));
  if (got == sizeof(size) && size == 0) receive_whole(socket_, &size, sizeof(size));
}

void ConfinedSymbolizer::add_changes(std::vector<MemoryChange> changes) {
  broker_.note_changes(changes);
  unsent_.append(bytes_of(SinkCall::kChanges)).append(bytes_of(uint64_t{changes.size()}));
  for (const auto& [kind, time_ns, pid, parent_pid, mapping] : changes) {
    unsent_ += bytes_of(ChangeFields{kind, pid, parent_pid, time_ns, mapping.start, mapping.end,
                                     mapping.file_offset, mapping.device, mapping.inode});
    append_list<char>(unsent_, mapping.path);
  }
  flush();
}

void ConfinedSymbolizer::add_sample(const Sample& sample) {
  unsent_ += bytes_of(SinkCall::kSample);
  append_sample(unsent_, sample);
  if (sample.is_urgent || unsent_.size() >= kBytesSentAtOnce) flush();
}

void ConfinedSymbolizer::forget_before(uint64_t time_ns) {
  unsent_.append(bytes_of(SinkCall::kForget)).append(bytes_of(time_ns));
  flush();
}

void ConfinedSymbolizer::end(const RunFacts& facts) {
  unsent_.append(bytes_of(SinkCall::kEnd)).append(bytes_of(facts));
  flush();
}

std::vector<std::string> ConfinedSymbolizer::results() {
  const auto next_block = [&] {
    std::string block;
    if (receive_block(socket_, block)) return block;
    throw Error(
        "the process pmuscope-reader ended while it symbolized the samples; it may have run out of "
        "memory, or met a damaged program");
  };
  if (const std::string cause = next_block(); !cause.empty()) throw Error(printable(cause));
  std::vector<std::string> texts;
  for (auto count = ByteReader(next_block()).read<uint64_t>(); count > 0; --count)
    texts.push_back(next_block());
  return texts;
}

}  // namespace pmuscope
