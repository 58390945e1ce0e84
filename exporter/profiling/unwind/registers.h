#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "profiling/stack/samples.h"

namespace pmuscope {

// What is known of a thread's registers in one frame, by DWARF's numbers.
struct Registers {
  uint64_t pc = 0;
  std::array<std::optional<uint64_t>, StackCopy::kRegisters> values;

  std::optional<uint64_t> get(uint64_t number) const {
    return number < values.size() ? values[number] : std::nullopt;
  }
};

// The value of a DWARF expression from an unwind table, with `pushed` as its initial stack.
// Returns nothing if the expression is damaged, or needs a value that is not known.
std::optional<uint64_t> evaluate(std::string_view expression, std::optional<uint64_t> pushed,
                                 const Registers& registers, const StackCopy& copy);

}  // namespace pmuscope
