#include <fmt/core.h>

#include <algorithm>
#include <memory>

#include "app/command.h"
#include "app/observation.h"
#include "app/output.h"
#include "base/error.h"
#include "base/text.h"
#include "planning/sampling.h"
#include "probe/sampler.h"
#include "profile/hotspots.h"
#include "profile/pprof.h"
#include "symbols/symbolizer.h"
#include "workload/hierarchy.h"

namespace pmuscope {
namespace {

// A prime, so that samples do not fall in step with timers.
constexpr size_t kDefaultHertz = 997;

struct HotOptions {
  Subject subject;
  std::string event;
  size_t hertz = 0;
  size_t period = 0;
  size_t rows = 10;
  bool json = false;
  std::string pprof;
  std::string output;
};

bool is_clock(const SampledEvent& event) { return event.stem == "cpu_seconds"; }

Sampling sampling_for(const HotOptions& options, const SampledEvent& event) {
  Sampling sampling{.frequency_hz = options.hertz,
                    .period = options.period,
                    .adjust = [](perf_event_attr& attr) { attr.disabled = 1; }};
  if (options.hertz != 0 || options.period != 0) return sampling;
  // Faults and switches come in bursts that an adjusted period misses, and are cheap to take all.
  if (event.encodings.at(0).type == PERF_TYPE_SOFTWARE && !is_clock(event)) {
    sampling.period = 1;
  } else {
    // The kernel lowers this limit by itself where interrupts are slow, as in virtual machines.
    const std::string limit =
        read_kernel_file("/proc/sys/kernel/perf_event_max_sample_rate").value_or("");
    sampling.frequency_hz =
        std::min(kDefaultHertz, parse_integer<size_t>(limit).value_or(SIZE_MAX));
  }
  return sampling;
}

std::vector<Fd> open_on_cpus(const HotOptions& options, const SampledEvent& event,
                             const CpuList& cpus) {
  std::vector<Fd> all;
  const Sampling sampling = sampling_for(options, event);
  for (const int cpu : cpus) {
    for (Fd& fd : open_sampled_event(event, sampling, options.subject.host.engine.paths, cpu)) {
      all.push_back(std::move(fd));
    }
  }
  return all;
}

CpuList cpus_to_sample(const EngineOptions& host) {
  const CpuList excluded = host.excluded_cpus.value_or(isolated_cpus(host.paths));
  CpuList cpus = without(online_cpus(host.paths), excluded);
  if (cpus.empty()) throw UsageError("every online CPU is excluded; shorten --cpus.exclude");
  mention_excluded_cpus(excluded);
  constexpr size_t kDescriptorsPerCpu = 3;  // two parts of a sum, and the mappings
  constexpr size_t kOtherDescriptors = 128;
  require_descriptors(kDescriptorsPerCpu * cpus.size() + kOtherDescriptors);
  return cpus;
}

Profile record_profile(const HotOptions& options, Observation& observation) {
  const EngineOptions& host = options.subject.host.engine;
  const CpuList cpus = cpus_to_sample(host);
  const SampledEvent event = resolve_sampled_event(options.event, host.paths, cpus);
  Target target = observation.target();
  target.pid_namespace = pid_target(::getpid()).pid_namespace;  // pids are reported in it
  Sampler sampler(
      {.target = target,
       .hierarchy = options.subject.cgroup.empty() ? PMU_V2 : find_hierarchy(host.cgroupfs).kind,
       .cpus = cpus,
       .with_stacks = !options.pprof.empty()});
  ProcessFiles files;
  const auto take_news = [&] {
    Sampler::News news = sampler.poll();
    for (MemoryChange& change : news.changes) files.add(std::move(change));
    for (const SampledProcess& process : news.processes) files.add(process);
  };

  const Duration since_epoch = std::chrono::system_clock::now().time_since_epoch();
  sampler.start(open_on_cpus(options, event, cpus));
  observation.begin();
  const std::vector<int> descriptors = sampler.descriptors();
  while (observation.wait(Sampler::kPollInterval, descriptors)) take_news();
  sampler.stop();
  take_news();

  Profile profile = symbolize(sampler.take_samples(), files, "/proc/kallsyms");
  profile.target = options.subject.describe();
  profile.event = event.name;
  profile.weight_is_time = is_clock(event);
  profile.start_unix_ns = static_cast<uint64_t>(since_epoch.count());
  profile.seconds = observation.seconds();
  profile.losses = sampler.losses();
  profile.losses.memory_changes += files.dropped_changes();
  return profile;
}

int run_hot(HotOptions& options) {
  Subject& subject = options.subject;
  subject.settle();
  // `kubectl exec` without a terminal does not pass on Ctrl-C, and would leave it sampling.
  if (subject.command.empty() && !subject.duration) subject.duration = std::chrono::seconds(10);
  if (options.hertz != 0 && options.period != 0) {
    throw UsageError("give --frequency or --period, not both");
  }
  std::optional<Output> pprof;
  if (!options.pprof.empty()) pprof.emplace(STDOUT_FILENO, options.pprof);
  const bool pprof_takes_stdout = pprof && pprof->is_standard_output();
  Output output(pprof_takes_stdout ? STDERR_FILENO : STDOUT_FILENO, options.output);
  if (pprof && pprof->shares_file_with(output)) {
    throw UsageError(
        "the profile and the report would go to the same file; give --pprof and --output each its "
        "own");
  }

  const Interrupts interrupts;
  Observation observation(subject, interrupts,
                          pprof_takes_stdout || (options.json && output.is_standard_output()));
  mention_how_to_stop(subject);
  const Profile profile = record_profile(options, observation);
  if (pprof) pprof->write(profile_to_pprof(profile));
  output.write(options.json ? profile_to_json(profile) : format_hot_tables(profile, options.rows));
  return observation.finish();
}

}  // namespace

Command hot_command() {
  const auto options = std::make_shared<HotOptions>();
  return {
      .name = "hot",
      .summary = "Show in which code an event happens",
      .flags = options->subject.flags({
          {"-e,--event", "EVENT", "One event in perf's syntax (default: cycles, else cpu-clock)",
           set_text(options->event)},
          {"-F,--frequency", "HZ",
           fmt::format("Samples a second on each CPU (default {}; every fault or switch)",
                       kDefaultHertz),
           set_count(options->hertz, 1, 100'000)},
          {"--period", "N", "Take a sample every N events instead",
           set_count(options->period, 1, 1'000'000'000'000)},
          options->subject.duration_flag("10s, or until COMMAND ends"),
          {"--rows", "N", "Rows in each table (default 10)", set_count(options->rows, 1, 100'000)},
          {"--json", "", "Write JSON", &options->json},
          {"--pprof", "FILE", "Also write a pprof profile with call stacks; - is standard output",
           set_text(options->pprof)},
          {"-o,--output", "FILE", "Write the report to this file", set_text(options->output)},
      }),
      .run = [options] { return run_hot(*options); },
      .runs_a_program = true};
}

}  // namespace pmuscope
