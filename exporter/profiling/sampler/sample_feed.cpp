#include "profiling/sampler/sample_feed.h"

#include <linux/perf_event.h>
#include <sys/ioctl.h>

#include <algorithm>
#include <cerrno>

#include "base/error.h"
#include "events/perf/cpu_counters.h"
#include "profiling/sampler/side_band.h"

namespace pmuscope {
namespace {

// Long enough for every program that chose the other half of the tables to have ended.
constexpr Duration kMinFlipSpacing = std::chrono::milliseconds(20);
// Unwinding may be slower than sampling, and the caller has other work. After the longer time at
// the end of a run, the remaining samples keep their frame-pointer stacks.
constexpr Duration kMaxUnwindTime = std::chrono::milliseconds(50);
constexpr Duration kMaxFinalUnwindTime = std::chrono::seconds(5);

}  // namespace

SampleFeed::SampleFeed(const SamplerOptions& options, const CpuList& cpus, SampleSink& sink)
    : sink_(sink),
      sampler_(options),
      side_band_(std::make_unique<SideBand>(sampler_.side_band_events(), cpus)),
      processes_(sampler_.notices_fd(),
                 [this](const void* record) {
                   sink_.add_process(process_of(*static_cast<const pmu_sampled_process*>(record)));
                 }),
      copies_(sampler_.samples_fd(), [this](ProfileSample& taken) { take_copied(taken.sample); }) {}

SampleFeed::~SampleFeed() = default;

void SampleFeed::add_event(Fd event, int cpu) {
  side_band_->watch_throttling(event, cpu);
  events_.push_back(std::move(event));
}

void SampleFeed::start() {
  sampler_.sample_shootdowns(true);
  for (const Fd& event : events_) {
    if (!sampler_.attach(0, event) || ::ioctl(event.get(), PERF_EVENT_IOC_ENABLE, 0) != 0) {
      throw system_failure("attach the sampling program", errno, "choose another event with -e");
    }
  }
}

void SampleFeed::set_clock_period(Duration period) {
  sampler_.settings().clock_period_ns = period.count();
  for (const Fd& event : events_) set_period(event, period.count());
}

// For an event that has a frequency, the kernel reads a new period as a frequency.
void SampleFeed::set_frequency(uint64_t hertz) {
  for (const Fd& event : events_) set_period(event, hertz);
}

std::vector<int> SampleFeed::descriptors() const {
  return {side_band_->descriptor(), processes_.descriptor(), copies_.descriptor()};
}

void SampleFeed::catch_up() {
  caught_up_ns_ = monotonic_ns();
  processes_.read();
  sink_.add_changes(side_band_->take_changes());
}

void SampleFeed::take_copied(Sample& sample) {
  if (sample.time_ns > caught_up_ns_) catch_up();
  if (!unwinds_) sample.copy = nullptr;
  sink_.add_sample(sample);
  last_copy_ns_ = sample.time_ns;
}

void SampleFeed::empty_half(unsigned half) {
  sampler_.empty_half(half, [this](const Sample& sample) { sink_.add_sample(sample); });
}

void SampleFeed::poll() {
  catch_up();
  // No copy from before this time is left in the ring.
  uint64_t copies_from_ns = monotonic_ns();
  if (!copies_.read(kMaxUnwindTime)) copies_from_ns = last_copy_ns_;
  if (caught_up_ns_ < flipped_ns_ + kMinFlipSpacing.count()) return;

  empty_half(1 - sampler_.active_half());
  sink_.forget_before(std::min(copies_from_ns, flipped_ns_) - kMinFlipSpacing.count());
  sampler_.flip_halves();
  flipped_ns_ = monotonic_ns();
}

void SampleFeed::stop() {
  events_.clear();
  sampler_.sample_shootdowns(false);
  catch_up();
  copies_.read(kMaxFinalUnwindTime);
  unwinds_ = false;
  copies_.read();
  empty_half(0);
  empty_half(1);
}

SampleLosses SampleFeed::losses() const {
  SampleLosses losses = side_band_->losses();
  losses.samples += sampler_.lost_samples();
  losses.stacks += sampler_.lost_stacks();
  return losses;
}

}  // namespace pmuscope
