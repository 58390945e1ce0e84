#include "profiling/runtimes/hotspot/java_unwinder.h"

#include <algorithm>

namespace pmuscope {
namespace {

// The interpreter extends its caller's frame, and keeps the stack pointer that the caller had here.
constexpr int64_t kCallersSpSlot = -8;
constexpr int64_t kX86BytecodeSlot = -64;
constexpr int64_t kArm64BytecodeSlot = -72;

}  // namespace

// A whole frame has the caller's frame pointer and the return address at its top.
JavaUnwinder::Candidate JavaUnwinder::saved_below(uint64_t sp) const {
  const auto fp = sample_.copy.word_at(sp - 16);
  const auto pc = sample_.copy.word_at(sp - 8);
  return fp && pc ? Candidate({.pc = *pc, .sp = sp, .fp = *fp}) : std::nullopt;
}

JavaUnwinder::Candidate JavaUnwinder::by_frame_pointer(const FrameRegisters& frame) const {
  return frame.fp >= frame.sp ? saved_below(frame.fp + 16) : std::nullopt;
}

JavaUnwinder::Candidate JavaUnwinder::without_frame(const FrameRegisters& frame,
                                                    uint64_t pushed_bytes) const {
  const uint64_t sp = frame.sp + pushed_bytes;
  if (!is_x86_) return FrameRegisters{.pc = frame.link, .sp = sp, .fp = frame.fp};
  return FrameRegisters{.pc = sample_.copy.word_at(sp).value_or(0), .sp = sp + 8, .fp = frame.fp};
}

std::optional<uint64_t> JavaUnwinder::bytecode_of(const FrameRegisters& frame) const {
  const uint64_t slot = frame.fp + (is_x86_ ? kX86BytecodeSlot : kArm64BytecodeSlot);
  return slot >= frame.sp ? sample_.copy.word_at(slot) : std::nullopt;
}

JavaUnwinder::Candidate JavaUnwinder::caller_of_interpreted(const FrameRegisters& frame) const {
  Candidate caller = by_frame_pointer(frame);
  if (!caller) return caller;
  // Until the slot is written, the value is in r13.
  const uint64_t slot = frame.fp + kCallersSpSlot;
  const uint64_t sp =
      slot >= frame.sp ? sample_.copy.word_at(slot).value_or(0) : sample_.copy.registers[13];
  caller->sp = std::max(caller->sp, sp);
  return caller;
}

uint64_t JavaUnwinder::pc_in(const CodeBlob& blob, const FrameRegisters& frame) const {
  if (frame.was_interrupted || std::ranges::count(blob.deoptimizers, frame.pc) == 0)
    return frame.pc;
  return sample_.copy.word_at(frame.sp + blob.original_pc_offset).value_or(frame.pc);
}

// A call of a stub need not be recorded, and neither are the calls of a wrapper that has no
// bytecode.
bool JavaUnwinder::returns_to_call(const Candidate& caller, bool calls_method) {
  if (!caller) return false;
  if (caller->pc == layout_.call_stub_return) return true;
  const std::shared_ptr<CodeBlob> blob = code_.blob_at(caller->pc, sample_);
  if (!blob || caller->pc <= blob->code) return false;
  if (blob->kind == CodeBlob::Kind::kInterpreter) return caller->fp >= caller->sp;
  if (!calls_method || blob->sites.empty()) return true;
  const uint64_t pc = pc_in(*blob, *caller);
  const CodeBlob::Site* site = blob->site_from(pc);
  return site && blob->code + site->offset == pc;
}

std::vector<JavaUnwinder::Candidate> JavaUnwinder::candidates(const CodeBlob& blob,
                                                              const FrameRegisters& frame) {
  const bool is_interpreter = blob.kind == CodeBlob::Kind::kInterpreter;
  const Candidate usual = is_interpreter         ? caller_of_interpreted(frame)
                          : blob.frame_bytes > 0 ? saved_below(frame.sp + blob.frame_bytes)
                                                 : by_frame_pointer(frame);
  // On x86, the stub of the barrier at a method's entry pushes a word before its frame pointer.
  Candidate past_barrier =
      is_x86_ && blob.kind == CodeBlob::Kind::kStub ? saved_below(frame.fp + 24) : std::nullopt;
  if (past_barrier && usual) past_barrier->fp = usual->fp;
  if (!frame.was_interrupted) return {usual, past_barrier};
  const Candidate bare = without_frame(frame, 0);
  if (is_interpreter) return {usual, bare};
  const bool is_complete = frame.pc >= blob.frame_complete;
  if (!is_x86_) {
    // The link register has the caller until the code makes a call of its own.
    const bool has_saved_link = usual && usual->pc == frame.link;
    const bool has_called = frame.link >= blob.start && frame.link < blob.end;
    if (has_called || (has_saved_link && is_complete)) return {usual, bare};
    return {bare, usual};
  }
  // Frames are aligned to 16 bytes, so code that has only its return address is not.
  const Candidate after_push = saved_below(frame.sp + 16);
  if (blob.frame_bytes == 0) return {bare, usual, after_push};
  if (frame.sp % 16 != 0) return {bare, usual};
  if (is_complete) return {usual, after_push};
  return {without_frame(frame, blob.frame_bytes - 8), after_push};
}

std::optional<FrameRegisters> JavaUnwinder::caller_of(const FrameRegisters& frame) {
  // C++ calls Java through this stub. Code outside the code cache is not the JVM's.
  if (frame.pc == layout_.call_stub_return || !code_.holds(frame.pc))
    return by_frame_pointer(frame);
  const std::shared_ptr<CodeBlob> blob = code_.blob_at(frame.pc, sample_);
  if (!blob) return std::nullopt;
  const bool is_stub = blob->kind == CodeBlob::Kind::kStub;
  const std::vector<Candidate> all = candidates(*blob, frame);
  for (const Candidate& caller : all) {
    if (returns_to_call(caller, !is_stub)) return caller;
  }
  // The JVM's C++ calls stubs too, as for copying arrays.
  for (const Candidate& caller : all) {
    if (is_stub && caller && sample_.code_at(caller->pc).is_in_file) return caller;
  }
  return std::nullopt;
}

}  // namespace pmuscope
