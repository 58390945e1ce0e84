#pragma once

#include <linux/perf_event.h>

#include <cstdint>
#include <functional>
#include <span>

#include "base/fd.h"

namespace pmuscope {

// The samples of one event on one CPU, each with the address of its instruction and of its data.
class AddressRing {
 public:
  // What the event must have been opened with. Another field of one word may stand for the period.
  static constexpr uint64_t kSampleType =
      PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_ADDR | PERF_SAMPLE_PERIOD;

  struct Record {
    uint64_t instruction;
    uint32_t pid, tid;
    uint64_t data;  // 0 if the event gives none
    uint64_t period;
  };

  // Throws Error.
  explicit AddressRing(Fd event);
  AddressRing(const AddressRing&) = delete;
  ~AddressRing();

  // Returns how many samples were lost meanwhile.
  uint64_t read(const std::function<void(const Record&)>& take);

 private:
  Fd event_;
  std::span<char> mapped_;
};

}  // namespace pmuscope
