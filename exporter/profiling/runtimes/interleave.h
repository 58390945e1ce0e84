#pragma once

#include <span>
#include <vector>

#include "profiling/runtimes/runtime.h"

// Puts a script's frames among the native ones.
namespace pmuscope {

// Goes outwards through the native frames, to find the one that runs each script frame. Past the
// end of a native stack that was cut short, the index is that stack's size.
class NativeCursor {
 public:
  explicit NativeCursor(std::span<const NativeFrame> native) : native_(native) {}

  // Moves to the frame that holds this address of the stack.
  size_t move_to_holder_of(uint64_t stack_address);
  // Moves to the next frame of the runtime, unless it is at one.
  size_t move_to_runtime();
  // Moves past the next call of an extension, if that file has a frame further out.
  void pass_call_of(const CodeFile* extension);
  // Whether an extension has a frame further out. If none has, pass_call_of() is of no use.
  bool sees_extension() const;

 private:
  std::span<const NativeFrame> native_;
  size_t index_ = 0;
};

// One of the two is set.
struct MixedFrame {
  const ScriptFrame* script = nullptr;
  const NativeFrame* native = nullptr;
};

struct MixedStack {
  std::vector<MixedFrame> frames;  // innermost first
  bool has_native_root = false;    // so the stack is whole only if the native one is
};

// With `folds`, the runtime's own frames are left out, and so are those that merely started it.
MixedStack interleave(const RuntimeSupport& kind, std::span<const ScriptFrame> script,
                      std::span<const NativeFrame> native, bool folds);

}  // namespace pmuscope
