#pragma once

#include <cstdint>
#include <optional>

#include "profiling/runtimes/hotspot/code_cache.h"

namespace pmuscope {

// Finds the callers of a JVM's frames in one sample, on x86_64 and arm64.
//
// A sample can land in code whose frame is half built or half removed. So there are several
// candidates for the innermost frame's caller, and the first that returns to a call is taken.
class JavaUnwinder {
 public:
  // The words of an interpreted frame, from its frame pointer.
  static constexpr int64_t kMethodSlot = -24;

  JavaUnwinder(const JvmLayout& layout, CodeCache& code, const RuntimeSample& sample)
      : layout_(layout),
        code_(code),
        sample_(sample),
        is_x86_(sample.sample.architecture->call_pushes) {}

  std::optional<FrameRegisters> caller_of(const FrameRegisters& frame);

  // The frame's pc, or the one that it had before it was deoptimized.
  uint64_t pc_in(const CodeBlob& blob, const FrameRegisters& frame) const;
  // The address of an interpreted frame's bytecode, as last saved. Nothing if the frame is not
  // built.
  std::optional<uint64_t> bytecode_of(const FrameRegisters& frame) const;

 private:
  using Candidate = std::optional<FrameRegisters>;

  Candidate saved_below(uint64_t sp) const;
  Candidate by_frame_pointer(const FrameRegisters& frame) const;
  Candidate without_frame(const FrameRegisters& frame, uint64_t pushed_bytes) const;
  Candidate caller_of_interpreted(const FrameRegisters& frame) const;
  std::vector<Candidate> candidates(const CodeBlob& blob, const FrameRegisters& frame);
  bool returns_to_call(const Candidate& caller, bool calls_method);

  const JvmLayout& layout_;
  CodeCache& code_;
  const RuntimeSample& sample_;
  bool is_x86_;
};

}  // namespace pmuscope
