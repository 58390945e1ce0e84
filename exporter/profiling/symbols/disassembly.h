#pragma once

#include <cstdint>
#include <set>
#include <string_view>
#include <vector>

#include "profiling/stack/profile.h"

namespace pmuscope {

// Decodes `code` for this machine's architecture. An instruction begins at `address` and at each of
// `known_starts`. After bytes that cannot be decoded, decoding resumes at the next known start.
// Throws Error, with a phrase, if there is no disassembler.
std::vector<Listing::Instruction> disassemble(std::string_view code, uint64_t address,
                                              const std::set<uint64_t>& known_starts);

}  // namespace pmuscope
