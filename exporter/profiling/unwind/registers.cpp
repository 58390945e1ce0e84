#include "profiling/unwind/registers.h"

#include <dwarf.h>

#include <vector>

#include "profiling/symbols/byte_reader.h"

namespace pmuscope {
namespace {

// An expression is evaluated at every sample, so an untrusted one must not be long.
constexpr size_t kMaxExpressionBytes = 256;

// The operations that compilers, linkers and the C library's assembly code use in unwind tables.
std::optional<uint64_t> combine(uint8_t operation, uint64_t left, uint64_t right) {
  switch (operation) {
    case DW_OP_plus:
      return left + right;
    case DW_OP_minus:
      return left - right;
    case DW_OP_mul:
      return left * right;
    case DW_OP_and:
      return left & right;
    case DW_OP_or:
      return left | right;
    case DW_OP_shl:
      return right < 64 ? left << right : 0;
    case DW_OP_shr:
      return right < 64 ? left >> right : 0;
    case DW_OP_ge:
      return static_cast<int64_t>(left) >= static_cast<int64_t>(right);
    default:
      return std::nullopt;
  }
}

std::optional<uint64_t> constant(uint8_t operation, ByteReader& reader) {
  if (operation >= DW_OP_lit0 && operation <= DW_OP_lit31) return operation - DW_OP_lit0;
  switch (operation) {
    case DW_OP_const1u:
      return reader.read<uint8_t>();
    case DW_OP_const1s:
      return reader.read<int8_t>();
    case DW_OP_const2u:
      return reader.read<uint16_t>();
    case DW_OP_const2s:
      return reader.read<int16_t>();
    case DW_OP_const4u:
      return reader.read<uint32_t>();
    case DW_OP_const4s:
      return reader.read<int32_t>();
    case DW_OP_constu:
      return reader.uleb();
    case DW_OP_consts:
      return reader.sleb();
    default:
      return std::nullopt;
  }
}

}  // namespace

std::optional<uint64_t> evaluate(std::string_view expression, std::optional<uint64_t> pushed,
                                 const Registers& registers, const StackCopy& copy) {
  if (expression.size() > kMaxExpressionBytes) return std::nullopt;
  std::vector<uint64_t> stack;
  if (pushed) stack.push_back(*pushed);
  const auto pop = [&] {
    const std::optional<uint64_t> top = stack.empty() ? std::nullopt : std::optional(stack.back());
    if (top) stack.pop_back();
    return top;
  };
  ByteReader reader(expression);
  while (!reader.at_end()) {
    const auto operation = reader.read<uint8_t>();
    std::optional<uint64_t> result;
    if (operation >= DW_OP_breg0 && operation <= DW_OP_breg31) {
      result = registers.get(operation - DW_OP_breg0);
      if (result) *result += reader.sleb();
    } else if (result = constant(operation, reader); !result) {
      const std::optional<uint64_t> top = pop();
      if (!top) return std::nullopt;
      if (operation == DW_OP_drop) continue;
      if (operation == DW_OP_deref) {
        result = copy.word_at(*top);
      } else if (operation == DW_OP_plus_uconst) {
        result = *top + reader.uleb();
      } else if (const std::optional<uint64_t> below = pop()) {
        result = combine(operation, *below, *top);
      }
    }
    if (!result) return std::nullopt;
    stack.push_back(*result);
  }
  return reader.ok() ? pop() : std::nullopt;
}

}  // namespace pmuscope
