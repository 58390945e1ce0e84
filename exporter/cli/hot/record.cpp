#include "cli/hot/record.h"

#include <algorithm>
#include <ctime>
#include <optional>
#include <random>

#include "base/error.h"
#include "cli/hot/sampling_rate.h"
#include "counting/kernel/bpf_programs.h"
#include "profiling/sampler/sample_feed.h"
#include "workloads/cgroups/hierarchy.h"

namespace pmuscope {
namespace {

void require_descriptors_for(const CpuList& cpus) {
  constexpr size_t kDescriptorsPerCpu = 3;  // two for an event that is a sum, one for mappings
  constexpr size_t kOtherDescriptors = 128;
  require_descriptors(kDescriptorsPerCpu * cpus.size() + kOtherDescriptors);
}

// An event that is sampled by a hook on a tracepoint cannot leave a CPU out.
CpuList cpus_to_sample(const SampledEvent& event, const Target& target, const Host& host) {
  if (event.hooked && !target.cpus.empty()) {
    throw UsageError(event.name + " is sampled on every CPU or on none; give -a in place of -C");
  }
  if (event.hooked) return online_cpus(host.paths);
  if (target.cpus.empty()) mention_excluded_cpus(host.excluded_cpus());
  return host.included_cpus();
}

uint32_t hook_period(const HotOptions& options, const SampledEvent& event) {
  if (!event.hooked) return 0;
  if (const auto& needs = event.hooked->needs; needs && !has_x86_tracepoint(needs->name)) {
    throw Error("cannot sample " + event.name + ": " + needs->advice);
  }
  if (options.hertz != 0)
    throw UsageError(event.name + " has no frequency; give --period, or take them all");
  return static_cast<uint32_t>(std::clamp<size_t>(options.period, 1, UINT32_MAX));
}

// A linker's order and a listing are both about machine code.
RuntimeFrames runtime_frames_for(const HotOptions& options) {
  if (!options.link_order.empty()) return RuntimeFrames::kAlone;
  return options.runtime_frames || options.annotate ? RuntimeFrames::kShown
                                                    : RuntimeFrames::kFolded;
}

void add_events(SampleFeed& sampler, const SampledEvent& event, Sampling sampling,
                const HostPaths& paths, const CpuList& cpus) {
  sampling.adjust = [&](perf_event_attr& attr) {
    attr.disabled = 1;
    attr.use_clockid = 1;
    attr.clockid = CLOCK_MONOTONIC;
    // The kernel would throttle the clock on an idle CPU, whose tick has stopped.
    attr.exclude_idle = is_clock(event);
  };
  for (const int cpu : cpus) {
    for (Fd& fd : open_sampled_event(event, sampling, paths, cpu))
      sampler.add_event(std::move(fd), cpu);
  }
}

// The frequency is varied around `usual_hertz`. If that is 0, the frequency stays as it is.
void sample_until_the_end(SampleFeed& sampler, TargetRun& target_run, const SampledEvent& event,
                          uint64_t usual_hertz) {
  std::minstd_rand random(monotonic_ns());
  Time next_change = Clock::now();
  const auto vary_rate = [&] {
    if (usual_hertz == 0 || Clock::now() < next_change) return;
    next_change = Clock::now() + SampleFeed::kPollInterval;
    const double hertz = wandering_hertz(usual_hertz, most_sample_hertz(), random);
    if (is_clock(event)) {
      sampler.set_clock_period(from_seconds(1 / hertz));
    } else {
      sampler.set_frequency(static_cast<uint64_t>(std::max(hertz, 1.0)));
    }
  };
  const std::vector<int> descriptors = sampler.descriptors();
  for (vary_rate(); target_run.wait(SampleFeed::kPollInterval, descriptors); vary_rate())
    sampler.poll();
  sampler.stop();
}

}  // namespace

std::vector<std::string> record_and_analyze(const HotOptions& options, const Host& host,
                                            TargetRun& target_run,
                                            const ConfinedSymbolizer::Analysis& analysis) {
  const SampledEvent event = resolve_sampled_event(options.event, host.paths, host.included_cpus());
  const CpuList cpus = cpus_to_sample(event, options.target, host);
  require_descriptors_for(cpus);
  const TaskFilter filter = options.target.task_filter(target_run.child());
  const std::string target = options.target.describe();
  const ConfinedSymbolizer::Options needs{.annotates = options.annotate,
                                          .fetches_debug_files = options.debuginfod,
                                          .runtime_frames = runtime_frames_for(options)};
  ConfinedSymbolizer symbolizer(needs, [&](Recording& recording, ProcessFiles& files) {
    recording.profile.target = target;
    recording.profile.event = event.name;
    recording.profile.weight_is_time = is_clock(event);
    return analysis(recording, files);
  });
  std::optional<SampleFeed> sampler(
      std::in_place,
      SamplerOptions{
          .target = filter,
          .hierarchy = options.target.cgroup.empty() ? PMU_V2 : find_hierarchy(host.cgroupfs).kind,
          .events = event.hooked ? std::vector<OverflowSource>()
                                 : std::vector<OverflowSource>{{.is_clock = is_clock(event)}},
          .shootdown_period = hook_period(options, event)},
      cpus, symbolizer);
  symbolizer.share_walks(sampler->walks_fd());
  const bool is_chosen = options.hertz != 0 || options.period != 0 || event.hooked;
  const Sampling sampling = is_chosen
                                ? Sampling{.frequency_hz = options.hertz, .period = options.period}
                                : default_sampling(event, most_sample_hertz());
  add_events(*sampler, event, sampling, host.paths, cpus);

  const Duration since_epoch = std::chrono::system_clock::now().time_since_epoch();
  sampler->start();
  target_run.begin();
  sample_until_the_end(*sampler, target_run, event, is_chosen ? 0 : sampling.frequency_hz);
  symbolizer.end(
      {static_cast<uint64_t>(since_epoch.count()), target_run.seconds(), sampler->losses()});
  mention_unfollowed(filter.kind == PMU_TARGET_CGROUP, sampler->unfollowed());
  // The kernel takes a tenth of a second to detach the hooks, while the symbolizer is at work.
  sampler.reset();
  return symbolizer.results();
}

}  // namespace pmuscope
