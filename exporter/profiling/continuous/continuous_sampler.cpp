#include "profiling/continuous/continuous_sampler.h"

#include <fmt/core.h>
#include <malloc.h>
#include <poll.h>
#include <sys/eventfd.h>

#include <array>

#include "base/log.h"

namespace pmuscope {
namespace {

SamplerOptions sampler_options(Engine& engine, const std::vector<ProfiledEvent>& events) {
  // On each CPU, counting has its counters and two timers, and the profile has its events. The rest
  // are maps, programs, links and sockets.
  constexpr size_t kOtherDescriptors = 128;
  const size_t per_cpu = engine.plan().counters.size() + 2 + events.size();
  require_descriptors(kOtherDescriptors + per_cpu * (engine.allowances().size() + 1));

  SamplerOptions options{.continuous = true,
                         .hierarchy = engine.hierarchy().kind,
                         .counting = engine.overflow_sharing().maps};
  for (const ProfiledEvent& each : events) options.events.push_back({each.counters, each.is_clock});
  return options;
}

}  // namespace

ContinuousSampler::ContinuousSampler(Engine& engine, const EngineOptions& options,
                                     const std::string& event_list)
    : engine_(engine),
      paths_(options.host.paths),
      events_(choose_profiled_events(event_list, engine.plan())),
      sampler_(sampler_options(engine, events_)),
      bursts_(sampler_.notices_fd(), [](const void* /*record*/) {}),
      stop_(::eventfd(0, EFD_CLOEXEC)),
      rates_(*this, events_, options.budget, engine.overflow_sharing(), Clock::now(),
             std::random_device()()) {
  ::malloc_trim(0);  // libbpf has just freed its copy of the kernel's types
}

ContinuousSampler::~ContinuousSampler() { ::eventfd_write(stop_.get(), 1); }

void ContinuousSampler::start() { thread_ = std::jthread(&ContinuousSampler::run, this); }

void ContinuousSampler::run() {
  std::array<pollfd, 2> waits = {{{stop_.get(), POLLIN}, {bursts_.descriptor(), POLLIN}}};
  for (bool has_failed = false; waits[0].revents == 0;) {
    const bool saw_burst = waits[1].revents != 0;
    if (saw_burst) bursts_.read();
    Time next = Clock::now() + std::chrono::seconds(1);
    try {
      const std::scoped_lock lock(mutex_);
      next = rates_.step(Clock::now(), saw_burst);
      has_failed = false;
    } catch (const std::exception& error) {
      if (!std::exchange(has_failed, true))
        log::error(fmt::format("{}; trying again every second", error.what()));
    }
    const int64_t ns = std::max<int64_t>(0, Duration(next - Clock::now()).count());
    const timespec timeout{ns / std::nano::den, ns % std::nano::den};
    ::ppoll(waits.data(), waits.size(), &timeout, nullptr);
  }
}

Fd ContinuousSampler::open_event(size_t event, int cpu) {
  const ProfiledEvent& profiled = events_[event];
  Fd opened = profiled.is_clock
                  ? open_tick(paths_, cpu)
                  : open_software_sampler(profiled.software_config.value_or(0), paths_, cpu);
  return opened && sampler_.attach(event, opened) ? std::move(opened) : Fd();
}

double ContinuousSampler::charge_symbolizer(double seconds) {
  const std::scoped_lock lock(mutex_);
  return rates_.charge_symbolizer(seconds);
}

double ContinuousSampler::kernel_seconds() {
  const std::scoped_lock lock(mutex_);
  return rates_.kernel_seconds();
}

}  // namespace pmuscope
