#pragma once

#include <sys/types.h>

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "profiling/broker/broker_for_run.h"
#include "profiling/broker/debug_file_fetcher.h"
#include "profiling/symbolizer/recorder.h"

namespace pmuscope {

// The symbolizer of one run of `hot`, in a confined process with a broker of its own. The profile
// never leaves that process: only the texts that are made from it come back.
class ConfinedSymbolizer final : public SampleSink {
 public:
  // It runs in the confined process, on the symbolized recording. It may throw Error.
  using Analysis = std::function<std::vector<std::string>(Recording&, ProcessFiles&)>;

  struct Options {
    bool annotates = false;
    bool fetches_debug_files = false;
    RuntimeFrames runtime_frames = RuntimeFrames::kFolded;
  };

  // What the sampler knows at the end of the run.
  struct RunFacts {
    uint64_t start_unix_ns = 0;
    double seconds = 0;
    SampleLosses losses;
  };

  // Call it only while the program has one thread. Throws Error.
  ConfinedSymbolizer(Options options, const Analysis& analysis);
  ConfinedSymbolizer(const ConfinedSymbolizer&) = delete;
  ~ConfinedSymbolizer() override;

  // Lets the broker write to the sampler's table of walks. Call it before any sample.
  void share_walks(int walks_fd) const { broker_.share_walks(walks_fd); }

  void add_process(const SampledProcess& process) override;
  void add_changes(std::vector<MemoryChange> changes) override;
  void add_sample(const Sample& sample) override;
  void forget_before(uint64_t time_ns) override;

  // Starts the symbolization, and does not wait for it.
  void end(const RunFacts& facts);
  // Waits for what the analysis returns. Throws Error.
  std::vector<std::string> results();

 private:
  void flush();

  std::optional<DebugFileFetcher> fetcher_;
  BrokerForRun broker_;
  Fd socket_;
  pid_t pid_ = 0;
  std::string unsent_;
};

}  // namespace pmuscope
