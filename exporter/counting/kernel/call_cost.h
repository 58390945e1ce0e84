#pragma once

#include "counting/kernel/probe.h"

namespace pmuscope {

// What the kernel spends on calling a program that returns at once, which the program cannot time.
struct CallCosts {
  double switch_seconds = 0;
  double other_seconds = 0;
};

// Attaches the optional hooks, once each, and times what they hook before and after. Every CPU
// must be paused.
CallCosts attach_and_measure(Probe& probe);

}  // namespace pmuscope
