#pragma once

#include <elf.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace pmuscope {

// The registers of one architecture. A register's number is DWARF's. A "word" is an index into the
// kernel's struct pt_regs, whose first fields are part of the kernel's ABI.
struct Architecture {
  std::string_view name;
  uint16_t elf_machine = 0;
  bool call_pushes = false;  // a call puts the return address on the stack, not in a register
  uint8_t stack_pointer = 0;
  uint8_t frame_pointer = 0;
  uint8_t return_address = 0;
  size_t registers = 0;
  size_t pc_word = 0;

  constexpr size_t word_of(size_t number) const {
    constexpr std::array<uint8_t, 16> kX86Words = {10, 12, 11, 5, 13, 14, 4, 19,
                                                   9,  8,  7,  6, 3,  2,  1, 0};
    return elf_machine == EM_X86_64 ? kX86Words[number] : number;
  }
};

inline constexpr Architecture kX86{.name = "x86_64",
                                   .elf_machine = EM_X86_64,
                                   .call_pushes = true,
                                   .stack_pointer = 7,
                                   .frame_pointer = 6,
                                   .return_address = 16,
                                   .registers = 16,
                                   .pc_word = 16};
inline constexpr Architecture kArm64{.name = "arm64",
                                     .elf_machine = EM_AARCH64,
                                     .stack_pointer = 31,
                                     .frame_pointer = 29,
                                     .return_address = 30,
                                     .registers = 32,
                                     .pc_word = 32};
inline constexpr Architecture kRiscv64{
    .name = "riscv64",
    .elf_machine = EM_RISCV,
    .stack_pointer = 2,
    .frame_pointer = 8,
    .return_address = 1,
    .registers = 32,
    .pc_word = 0};  // the pc takes the word of x0, which is always 0
inline constexpr std::array kArchitectures = {&kX86, &kArm64, &kRiscv64};

// The architecture that this program is built for.
#if defined(__x86_64__)
inline constexpr const Architecture& kHostArchitecture = kX86;
#elif defined(__aarch64__)
inline constexpr const Architecture& kHostArchitecture = kArm64;
#elif defined(__riscv)
inline constexpr const Architecture& kHostArchitecture = kRiscv64;
#else
#error "pmuscope runs on x86_64, arm64 and riscv64"
#endif

}  // namespace pmuscope
