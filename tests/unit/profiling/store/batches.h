#pragma once

#include <string>
#include <vector>

#include "base/duration.h"
#include "base/text.h"
#include "profiling/stack/labelled_stacks.h"

namespace pmuscope {

constexpr uint32_t kEpoch = 1'700'000'000;

inline Time at_second(double second) { return Time(from_seconds(1000 + second)); }

// Adds a stack such as "app;main;f". All but its first name are own code.
inline void add_stack(LabelledStacks& batch, std::string_view names, uint64_t weight,
                      uint32_t second = 0, uint64_t count = 100) {
  LabelledStack& stack = batch.stacks.emplace_back(
      LabelledStack{{}, count, weight, SampleTag{0, kEpoch + second}.packed()});
  for (const std::string_view name : split(names, ';')) {
    const auto kind = stack.labels.empty() ? StackLabel::Kind::kProcess : StackLabel::Kind::kOwn;
    stack.labels.push_back(static_cast<uint32_t>(batch.labels.size()));
    batch.labels.push_back({std::string(name), "app", kind});
  }
}

}  // namespace pmuscope
