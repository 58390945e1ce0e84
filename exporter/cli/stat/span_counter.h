#pragma once

#include "base/duration.h"
#include "cli/results/result.h"

namespace pmuscope {

// Counts a target without ever stopping, and adds up the spans of time that are wanted.
class SpanCounter {
 public:
  virtual ~SpanCounter() = default;

  // Reads the counts, and returns when. If `wanted`, their growth since the last mark is added.
  virtual Time mark(bool wanted) = 0;

  // The events, with what was added since the last call.
  virtual StatResult take() = 0;
};

}  // namespace pmuscope
