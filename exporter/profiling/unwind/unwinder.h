#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "profiling/stack/frame_rule.h"
#include "profiling/stack/profile.h"
#include "profiling/stack/samples.h"

namespace pmuscope {

struct CodeFile;

// What the unwinder needs to know of the code at an address.
struct CodeInfo {
  bool is_mapped = false;
  bool is_in_file = false;
  bool is_vdso = false;
  bool is_signal_return = false;    // the vDSO's tables do not locate a signal's registers
  const FrameRule* rule = nullptr;  // valid until the next lookup
  const CodeFile* file = nullptr;
};
using CodeLookup = std::function<CodeInfo(uint64_t address)>;

// The registers that locate a frame. One that is not known is 0.
struct FrameRegisters {
  uint64_t pc = 0;
  uint64_t sp = 0;
  uint64_t fp = 0;
  uint64_t link = 0;
  bool was_interrupted = false;  // otherwise the pc is a return address
};

// Finds the caller of a frame in JIT code, for a runtime that knows the layout of its frames.
using JitStep = std::function<std::optional<FrameRegisters>(const FrameRegisters&)>;

struct UserStack {
  // Innermost first. A caller's address is its return address less one, which lies in the call.
  std::vector<uint64_t> addresses;
  StackEnd end = StackEnd::kNotCopied;
  std::vector<FrameRegisters> registers;  // of the first frames: those that are in the copy
};

// `walk` is the stack that the kernel found by following frame pointers, and is not empty. This
// keeps its frames up to the first function that, by its unwind tables, has no frame pointer.
UserStack check_frame_pointers(std::span<const uint64_t> walk, const CodeLookup& code_at,
                               const Architecture& architecture);

// Unwinds the copied stack by the unwind tables, and by frame pointers where code has no tables.
// Past the end of the copy, it continues with as much of the kernel's walk as can be trusted.
UserStack unwind(const StackCopy& copy, std::span<const uint64_t> walk, const CodeLookup& code_at,
                 const Architecture& architecture, const JitStep& jit_step = nullptr);

// The interrupt of a precise event comes some instructions late, which is called skid. This turns
// the stack at the interrupt into the stack at `precise_address`.
void remove_skid(uint64_t precise_address, std::vector<uint64_t>& kernel_frames,
                 std::vector<uint64_t>& user_frames, const CodeLookup& code_at);

}  // namespace pmuscope
