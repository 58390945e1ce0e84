// Prints the seconds that a timer's interrupt takes from the task that it stops.

#include "events/perf/interrupt_cost.h"

#include <cstdio>

int main() {
  const pmuscope::Plan plan{.counters = {{.encodings = {{}}}}};
  std::printf("%.9f\n", pmuscope::measure_interrupt_seconds(plan, {}));
}
