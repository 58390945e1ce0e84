#pragma once

#include <array>
#include <optional>
#include <vector>

#include "model/plan.h"

namespace pmuscope {

// What the kernel has counted for a thread since it began, as the thread itself is told it.
class ThreadAccount {
 public:
  static ThreadAccount of_caller();

  // The sum of the counts' growth. Nothing if the kernel does not show one of them.
  std::optional<double> since(const ThreadAccount& earlier,
                              const std::vector<ThreadCount>& counts) const;

 private:
  std::array<std::optional<int64_t>, 8> values_;  // in the order of ThreadCount
};

}  // namespace pmuscope
