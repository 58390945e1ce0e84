#include "events/perf/affinity.h"

#include <sched.h>

#include <array>

namespace pmuscope {
namespace {

constexpr int kMaskCpus = 8192;  // the kernel's own limit
using CpuMask = std::array<cpu_set_t, kMaskCpus / CPU_SETSIZE>;

bool set_allowed_cpus(const CpuList& cpus) {
  CpuMask mask{};
  for (const int cpu : cpus) CPU_SET_S(cpu, sizeof mask, mask.data());
  return ::sched_setaffinity(0, sizeof mask, mask.data()) == 0;
}

}  // namespace

CpuList allowed_cpus() {
  CpuMask mask{};
  ::sched_getaffinity(0, sizeof mask, mask.data());
  CpuList cpus;
  for (int cpu = 0; cpu < kMaskCpus; ++cpu) {
    if (CPU_ISSET_S(cpu, sizeof mask, mask.data())) cpus.push_back(cpu);
  }
  return cpus;
}

CpuPin::CpuPin(int cpu) : before_(allowed_cpus()), pinned_(set_allowed_cpus({cpu})) {}

CpuPin::~CpuPin() {
  if (pinned_) set_allowed_cpus(before_);
}

}  // namespace pmuscope
