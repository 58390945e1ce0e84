#pragma once

#include <cstdint>

namespace pmuscope {

// The machine code of a bare return, for known workloads that call into pages that they generate.
#if defined(__x86_64__)
constexpr uint32_t kReturnInstruction = 0xc3;
#elif defined(__aarch64__)
constexpr uint32_t kReturnInstruction = 0xd65f03c0;
#else
constexpr uint32_t kReturnInstruction = 0x00008067;
#endif

}  // namespace pmuscope
