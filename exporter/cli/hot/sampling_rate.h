#pragma once

#include <cstddef>
#include <optional>
#include <random>

#include "events/planning/sampling.h"

namespace pmuscope {

// A prime, so that samples do not fall in step with timers.
constexpr size_t kDefaultHertz = 997;

bool is_clock(const SampledEvent& event);

// How often to sample an event when the user does not say. `most_hertz` is the kernel's limit.
Sampling default_sampling(const SampledEvent& event, std::optional<size_t> most_hertz);

// Returns a random frequency 3% to 13% above or below the usual one. A program can repeat in step
// with any fixed frequency, so the default keeps changing. A frequency nearer to the usual one
// would keep step with a 1 ms timer until the next change.
double wandering_hertz(uint64_t usual, std::optional<size_t> most_hertz, std::minstd_rand& random);

// Reads perf_event_max_sample_rate. The kernel lowers that limit by itself where interrupts are
// slow, as in virtual machines.
std::optional<size_t> most_sample_hertz();

}  // namespace pmuscope
