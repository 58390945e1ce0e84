#include "hot/hot.h"

#include "base/error.h"
#include "base/output.h"
#include "hot/sampling_rate.h"
#include "probe/sampler.h"
#include "profile/hotspots.h"
#include "profile/pprof.h"
#include "subject/observation.h"
#include "symbols/symbolizer.h"
#include "workload/hierarchy.h"

namespace pmuscope {
namespace {

std::vector<Fd> open_on_cpus(const HotOptions& options, const SampledEvent& event,
                             const HostPaths& paths, const CpuList& cpus) {
  Sampling sampling = options.hertz != 0 || options.period != 0
                          ? Sampling{.frequency_hz = options.hertz, .period = options.period}
                          : default_sampling(event, most_sample_hertz());
  sampling.adjust = [](perf_event_attr& attr) { attr.disabled = 1; };
  std::vector<Fd> all;
  for (const int cpu : cpus) {
    for (Fd& fd : open_sampled_event(event, sampling, paths, cpu)) {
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

Profile record_profile(const HotOptions& options, const EngineOptions& host,
                       Observation& observation) {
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
  sampler.start(open_on_cpus(options, event, host.paths, cpus));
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

}  // namespace

int run_hot(HotOptions options, EngineOptions host) {
  Subject& subject = options.subject;
  subject.settle(host.cgroupfs);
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
  const Profile profile = record_profile(options, host, observation);
  if (pprof) pprof->write(profile_to_pprof(profile));
  output.write(options.json ? profile_to_json(profile) : format_hot_tables(profile, options.rows));
  return observation.finish();
}

}  // namespace pmuscope
