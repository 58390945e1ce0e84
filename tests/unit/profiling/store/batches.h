#pragma once

#include <string>
#include <vector>

#include "base/duration.h"
#include "base/text.h"
#include "profiling/stack/by_function.h"

namespace pmuscope {

constexpr uint32_t kEpoch = 1'700'000'000;

inline Time at_second(double second) { return Time(from_seconds(1000 + second)); }

// Adds a stack such as "app;main;f". The first name is the process's, and the rest are own code.
inline void add_stack(Profile& batch, std::string_view names, uint64_t weight, uint32_t second = 0,
                      uint64_t count = 100) {
  const std::vector<std::string_view> parts = split(names, ';');
  StackSample stack{.comm = std::string(parts[0]),
                    .count = count,
                    .weight = weight,
                    .slot = {0, kEpoch + second}};
  for (auto name = parts.rbegin(); name + 1 != parts.rend(); ++name) {
    stack.frames.push_back(
        FunctionAdder(batch).add({std::string(*name), "app", FrameKind::kNative, Ownership::kOwn}));
  }
  batch.samples.push_back(std::move(stack));
}

}  // namespace pmuscope
