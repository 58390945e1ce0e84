#include "cli/hot/record.h"

#include <algorithm>
#include <ctime>
#include <fstream>
#include <random>
#include <thread>

#include "base/error.h"
#include "cli/hot/sampling_rate.h"
#include "counting/kernel/bpf_programs.h"
#include "profiling/sampler/sample_feed.h"
#include "profiling/symbolizer/annotate.h"
#include "profiling/symbolizer/recorder.h"
#include "profiling/symbolizer/symbolizer.h"
#include "workloads/cgroups/hierarchy.h"

namespace pmuscope {
namespace {

constexpr size_t kMaxUnwindBytes = 96 << 20;

size_t descriptors_for(const CpuList& cpus) {
  constexpr size_t kDescriptorsPerCpu = 3;  // two for an event that is a sum, one for mappings
  constexpr size_t kOtherDescriptors = 128;
  const size_t needed = kDescriptorsPerCpu * cpus.size() + kOtherDescriptors;
  require_descriptors(needed);
  return needed;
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

ProfileRun::ProfileRun(const HotOptions& options, const Host& host, TargetRun& target_run)
    : event_(resolve_sampled_event(options.event, host.paths, host.included_cpus())),
      cpus_(cpus_to_sample(event_, options.target, host)),
      processes_(descriptors_for(cpus_)) {
  const TaskFilter filter = options.target.task_filter(target_run.child());
  UnwindTables tables(kMaxUnwindBytes);
  Recorder recorder(processes_, tables, options.annotate);
  std::optional<SampleFeed> sampler(
      std::in_place,
      SamplerOptions{
          .target = filter,
          .hierarchy = options.target.cgroup.empty() ? PMU_V2 : find_hierarchy(host.cgroupfs).kind,
          .events = event_.hooked ? std::vector<OverflowSource>()
                                  : std::vector<OverflowSource>{{.is_clock = is_clock(event_)}},
          .shootdown_period = hook_period(options, event_)},
      cpus_, recorder);
  const bool is_chosen = options.hertz != 0 || options.period != 0 || event_.hooked;
  const Sampling sampling = is_chosen
                                ? Sampling{.frequency_hz = options.hertz, .period = options.period}
                                : default_sampling(event_, most_sample_hertz());
  add_events(*sampler, event_, sampling, host.paths, cpus_);

  const Duration since_epoch = std::chrono::system_clock::now().time_since_epoch();
  sampler->start();
  target_run.begin();
  sample_until_the_end(*sampler, target_run, event_, is_chosen ? 0 : sampling.frequency_hz);
  SampleLosses losses = sampler->losses();
  mention_unfollowed(filter.kind == PMU_TARGET_CGROUP, sampler->unfollowed());
  // The kernel takes a tenth of a second to detach the hooks, and as long to list its symbols, so
  // the two are done side by side.
  std::jthread detaching([&] { sampler.reset(); });
  Symbolizer symbolizer(Symbolizer::Mode::kOneRun);
  Recording recording = recorder.take();
  if (std::ranges::count(recording.origins, FrameKind::kKernel, &CodeOrigin::kind) > 0)
    symbolizer.read_kernel_symbols(std::ifstream("/proc/kallsyms"));
  detaching.join();

  recording_ = symbolizer.symbolize(std::move(recording), processes_);
  Profile& profile = recording_.profile;
  profile.target = options.target.describe();
  profile.event = event_.name;
  profile.weight_is_time = is_clock(event_);
  profile.start_unix_ns = static_cast<uint64_t>(since_epoch.count());
  profile.seconds = target_run.seconds();
  losses.samples += profile.losses.samples;
  losses.stacks += profile.losses.stacks;
  losses.memory_changes += processes_.spaces().dropped_changes();
  profile.losses = losses;
}

void ProfileRun::list(std::vector<Listing> listings) {
  for (Listing& listing : listings) annotate(listing, recording_, processes_);
  recording_.profile.listings = std::move(listings);
}

}  // namespace pmuscope
