#pragma once

#include <cstdint>

namespace pmuscope {

// The shortest function there is, for workloads that call into pages of their own making.
#if defined(__x86_64__)
constexpr uint32_t kReturnInstruction = 0xc3;
#elif defined(__aarch64__)
constexpr uint32_t kReturnInstruction = 0xd65f03c0;
#else
constexpr uint32_t kReturnInstruction = 0x00008067;
#endif

}  // namespace pmuscope
