#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "profiling/continuous/continuous_sampler.h"
#include "profiling/continuous/symbolizer_client.h"
#include "profiling/store/answers.h"
#include "profiling/store/function_series.h"
#include "profiling/store/stack_store.h"
#include "profiling/symbolizer/service/launcher.h"

namespace pmuscope {

struct ProfilerOptions {
  std::string events;  // as --profile.events gives them; empty for the usual ones
  std::optional<Duration> retention;
  size_t most_mebibytes = 32;
  std::string directory;  // empty if stacks are kept only in memory
  size_t most_disk_mebibytes = 512;
  size_t max_functions = 1024;
};

// Null without --profile.directory. Call this before capabilities are dropped. Throws Error.
std::unique_ptr<StackDirectory> open_stack_directory(const ProfilerOptions& options);

// Each reason why some functions cannot be symbolized, with its remedy. Call this before
// capabilities are dropped.
std::vector<std::string> obstacles_to_symbolization();

// What the profiler needs of counting, of the sampler and of the process that starts symbolizers.
struct ProfileSources {
  const Plan& plan;
  const std::vector<ProfiledEvent>& events;
  // These are as in ContinuousSampler and Engine.
  std::function<uint64_t()> lost_samples = [] { return 0; };
  std::function<double(double seconds)> charge_symbolizer;
  std::function<void(uint64_t cgroup_id, double seconds)> note_sample_cost = [](uint64_t, double) {
  };
  std::function<SharedLabel(uint64_t cgroup_id)> label_of;
  std::function<Fd()> start_symbolizer;
};

// The arguments must outlive what is returned.
ProfileSources profile_sources(Engine& engine, ContinuousSampler& sampler,
                               const SymbolizerLauncher& launcher);

// The server's side of `serve --profile`. Any thread may call it.
class Profiler {
 public:
  enum class Format { kPprof, kFlameGraph };

  // The clocks, the names and the directory must outlive it.
  Profiler(Clocks& clocks, const ProfilerOptions& options, const ProfileSources& sources,
           const NameDirectory& names, StackDirectory* directory = nullptr);

  // Starts the threads that take samples and write files.
  void start();
  // Writes the latest samples to the directory, before the exporter stops.
  void save();

  // Without start(), samples arrive whenever the client's step() is called.
  SymbolizerClient& client() { return client_; }

  // What a scrape shows of the profile. Call it with each report, in order.
  ProfileTotals totals(const Report& report);

  // Writes the stacks that a request's parameters select. It waits for the end of a window that is
  // not over yet, unless `stop` is signalled. Throws Refusal.
  std::string query(const std::map<std::string, std::string>& parameters, Format format,
                    const std::stop_token& stop);

 private:
  void take(const StackBatch& batch);
  void step_store(const std::optional<SymbolizerClient::Outage>& outage);
  double kept_since() const;

  Clocks& clocks_;
  Duration retention_;
  std::function<SharedLabel(uint64_t)> label_of_;
  std::function<uint64_t()> lost_samples_;
  std::function<void(uint64_t, double)> note_sample_cost_;
  const NameDirectory& names_;
  std::vector<QueryableEvent> events_;

  std::mutex series_mutex_;
  FunctionSeries series_;

  StackDirectory* directory_;
  StackStore store_;
  uint64_t lost_ = 0;  // as of the last step
  int64_t stepped_second_;
  std::set<std::string> logged_;  // notes on runtimes

  // One answer is built at a time. Those that need the disk have a queue of their own, so that a
  // slow disk holds up no others.
  std::mutex answer_mutex_;
  std::mutex disk_answer_mutex_;

  ControlThread writer_;
  SymbolizerClient client_;  // last, because its thread uses the other members
};

}  // namespace pmuscope
