#pragma once

#include "counting/kernel/bpf_programs.h"

struct bpf_program;
struct count_bpf;

// Prepares the skeleton of count.bpf.c for loading.
namespace pmuscope {

// Sets the constants, sizes the maps and chooses the programs. Call it between opening and loading.
void configure_skeleton(count_bpf& skeleton, const BpfOptions& options, size_t cpus);

// A counter's program in overflow.bpf.h, and its program in share_overflow.bpf.h.
bpf_program* overflow_program(const count_bpf& skeleton, size_t counter);
bpf_program* sharing_program(const count_bpf& skeleton, size_t counter);

// The program of an optional hook.
bpf_program* hook_program(const count_bpf& skeleton, pmu_hook hook);

}  // namespace pmuscope
