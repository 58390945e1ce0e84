#pragma once

#include <elf.h>

#include <array>
#include <cstddef>
#include <cstdint>

// The registers of the architecture that this program is built for. Numbers are DWARF's, and words
// are places in the kernel's struct pt_regs, whose start is part of its ABI.
namespace pmuscope::architecture {

#if defined(__x86_64__)
constexpr uint16_t kElfMachine = EM_X86_64;
constexpr size_t kStackPointer = 7;
constexpr size_t kFramePointer = 6;
constexpr size_t kReturnAddress = 16;
constexpr size_t kRegisters = 16;
constexpr size_t kPcWord = 16;
constexpr size_t word_of(size_t number) {
  return std::array<size_t, kRegisters>{
      10, 12, 11, 5, 13, 14, 4, 19, 9, 8, 7, 6, 3, 2, 1, 0}[number];
}
#elif defined(__aarch64__)
constexpr uint16_t kElfMachine = EM_AARCH64;
constexpr size_t kStackPointer = 31;
constexpr size_t kFramePointer = 29;
constexpr size_t kReturnAddress = 30;
constexpr size_t kRegisters = 32;
constexpr size_t kPcWord = 32;
constexpr size_t word_of(size_t number) { return number; }
#elif defined(__riscv)
constexpr uint16_t kElfMachine = EM_RISCV;
constexpr size_t kStackPointer = 2;
constexpr size_t kFramePointer = 8;
constexpr size_t kReturnAddress = 1;
constexpr size_t kRegisters = 32;
constexpr size_t kPcWord = 0;  // in the place of x0, which is always 0
constexpr size_t word_of(size_t number) { return number; }
#else
#error "pmuscope runs on x86_64, arm64 and riscv64"
#endif

// Otherwise a call leaves the return address in a register.
constexpr bool kCallPushes = kElfMachine == EM_X86_64;

}  // namespace pmuscope::architecture
