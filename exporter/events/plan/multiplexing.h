#pragma once

namespace pmuscope {

// When more events are enabled than the PMU has counters, the kernel multiplexes them. Multiplying
// a count by this factor estimates what a counter of its own would have counted. The factor is 1
// for a counter that ran the whole time, and for one that never ran and so gives no estimate.
inline double multiplexing_scale(double enabled_ns, double running_ns) {
  return running_ns > 0 && running_ns < enabled_ns ? enabled_ns / running_ns : 1;
}

}  // namespace pmuscope
