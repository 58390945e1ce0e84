#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "profiling/stack/profile.h"
#include "profiling/stack/samples.h"
#include "profiling/symbols/call_frames.h"

namespace pmuscope {

// What the unwinder needs to know of the code at an address.
struct CodeFacts {
  bool is_mapped = false;
  bool is_in_file = false;
  bool is_vdso = false;
  bool is_signal_return = false;    // in the vDSO, whose tables do not say where the registers are
  const FrameRule* rule = nullptr;  // until the next look-up
};
using CodeLookup = std::function<CodeFacts(uint64_t address)>;

struct UserStack {
  // Innermost first. A caller's is one less than its return address, and so within its call.
  std::vector<uint64_t> addresses;
  StackEnd end = StackEnd::kNotCopied;
};

// As much of the kernel's walk by frame pointers as the unwind tables do not put in doubt.
// `walk` is not empty.
UserStack check_frame_pointers(std::span<const uint64_t> walk, const CodeLookup& code_at,
                               const Architecture& architecture);

// Goes through the copy by the unwind tables, and by frame pointers where code has none. Past the
// copy's end it goes on with the kernel's walk, as far as that holds.
UserStack unwind(const StackCopy& copy, std::span<const uint64_t> walk, const CodeLookup& code_at,
                 const Architecture& architecture);

}  // namespace pmuscope
