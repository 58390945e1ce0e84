#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace pmuscope {

// How to get one of the caller's registers. CFA, the canonical frame address, is DWARF's word for
// the caller's stack pointer.
struct RegisterRule {
  enum Kind : uint8_t {
    kSame,
    kLost,
    kAtCfaPlus,
    kCfaPlus,
    kInRegister,
    kAtExpression,
    kExpression
  };

  Kind kind = kSame;
  uint8_t number = 0;
  int64_t value = 0;  // an offset or a register
  std::string_view expression;
};

// How to find the caller of the code at one address.
struct FrameRule {
  uint64_t function_start = 0;
  uint64_t function_end = 0;
  uint64_t cfa_register = 0;
  int64_t cfa_offset = 0;
  std::string_view cfa_expression;  // if not empty, it replaces the register and the offset
  uint64_t return_register = 0;
  bool is_signal_frame = false;         // the caller was interrupted by a signal, and made no call
  bool is_outermost = false;            // the thread began here
  std::vector<RegisterRule> registers;  // only the rules that are not kSame
};

}  // namespace pmuscope
