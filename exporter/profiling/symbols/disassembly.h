#pragma once

#include <cstdint>
#include <set>
#include <string_view>
#include <vector>

#include "profiling/stack/profile.h"

namespace pmuscope {

// The instructions of this machine's architecture in `code`, which begins with one at `address`.
// One begins at each of `known_starts`, and decoding goes on there after bytes that it cannot read.
// Throws Error, with a phrase, if there is no disassembler.
std::vector<Listing::Instruction> disassemble(std::string_view code, uint64_t address,
                                              const std::set<uint64_t>& known_starts);

}  // namespace pmuscope
