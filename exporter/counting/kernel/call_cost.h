#pragma once

#include "counting/kernel/bpf_programs.h"

namespace pmuscope {

// What the kernel spends on calling a BPF program that returns at once. The program cannot time
// this itself.
struct CallCosts {
  double switch_seconds = 0;
  double other_seconds = 0;
};

// Attaches each optional hook once, and times the hooked operation before and after. Every CPU must
// be paused.
CallCosts attach_and_measure(BpfPrograms& bpf);

}  // namespace pmuscope
