#pragma once

#include "kernel/expect.h"

// Two things that make the exporter open its counters again.
namespace pmuscope::test {

// A time of "0s" takes the counters back.
inline void release_counters(Exporter& exporter, const std::string& time) {
  const std::string pid = std::to_string(exporter.process().pid());
  EXPECT_EQ(Child({built("pmuscope"), "release", "--duration=" + time, "--pid=" + pid}).wait(), 0);
  wait_until("the exporter", [&] {
    return exporter.scrape().sum("pmuscope_counters_released") == (time == "0s" ? 0 : 1);
  });
}

// Call this only in a virtual machine that the tests have booted.
inline void take_cpu_1_offline_and_back() {
  for (const char* state : {"0", "1"}) {
    ASSERT_TRUE(std::ofstream("/sys/devices/system/cpu/cpu1/online") << state << std::flush);
  }
}

}  // namespace pmuscope::test
