#include "engine/cpu_set.h"

#include <fmt/core.h>
#include <sched.h>

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "base/log.h"

namespace pmuscope {

CpuSet::CpuSet(Probe& probe, const Plan& plan, HostPaths paths, const CpuList& excluded)
    : probe_(probe), plan_(plan), paths_(std::move(paths)) {
  for (int cpu = 0; cpu < Probe::possible_cpus(); ++cpu) {
    if (!std::binary_search(excluded.begin(), excluded.end(), cpu)) cpus_.push_back({cpu});
  }
}

uint64_t CpuSet::flags() const {
  return epoch_ * PMU_FLUSH_EPOCH | (watching_ ? PMU_FLUSH_WATCH : 0);
}

void CpuSet::start_one(Cpu& cpu) {
  cpu.started = false;
  // Paused, so that the hook never subtracts an old counter's reading from a new one's.
  const uint64_t pause = epoch_ * PMU_FLUSH_EPOCH | PMU_FLUSH_FORGET | PMU_FLUSH_RENEW;
  if (probe_.flush(cpu.number, pause) != PMU_FLUSHED) return;
  probe_.set_counters(cpu.number, {});
  const std::optional<std::vector<Fd>> counters = open_counters(plan_, paths_, cpu.number);
  if (!counters) return;
  probe_.set_counters(cpu.number, *counters);
  cpu.started = probe_.flush(cpu.number, flags() | PMU_FLUSH_FORGET) == PMU_FLUSHED;
}

void CpuSet::start() {
  for (Cpu& cpu : cpus_) start_one(cpu);
}

void CpuSet::flush_one(Cpu& cpu, uint64_t more_flags) {
  if (cpu.started) {
    const auto result = probe_.flush(cpu.number, flags() | more_flags);
    if (result == PMU_FLUSH_BUSY) lagging_ = true;
    if (result && result != PMU_FLUSH_STALE) return;
  }
  try {
    start_one(cpu);
    if (cpu.started) log::debug(fmt::format("opened the counters of CPU {} again", cpu.number));
  } catch (const Error& error) {
    if (!std::exchange(cpu.warned, true)) {
      log::warn(fmt::format("CPU {} is not counted: {}", cpu.number, error.what()));
    }
  }
}

void CpuSet::flush_all(uint64_t own_flags) {
  // This thread's own CPU starts watching last and stops first, which keeps the work of opening
  // and closing a window out of the window.
  lagging_ = false;
  const int here = ::sched_getcpu();
  for (const bool own : {!watching_, watching_}) {
    for (Cpu& cpu : cpus_) {
      if ((cpu.number == here) == own) flush_one(cpu, own ? own_flags : 0);
    }
  }
}

void CpuSet::flush() { flush_all(0); }

void CpuSet::watch(bool on) {
  watching_ = on;
  flush_all(PMU_FLUSH_EDGE);
}

std::optional<unsigned> CpuSet::flip_epoch() {
  if (!std::exchange(flipping_, true)) epoch_ ^= 1;
  flush();
  if (lagging_) return std::nullopt;
  flipping_ = false;
  return epoch_ ^ 1;
}

size_t CpuSet::online() const {
  return std::count_if(cpus_.begin(), cpus_.end(), [](const Cpu& cpu) { return cpu.started; });
}

}  // namespace pmuscope
