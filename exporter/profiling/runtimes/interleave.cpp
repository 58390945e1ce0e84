#include "profiling/runtimes/interleave.h"

#include <algorithm>

namespace pmuscope {
namespace {

bool is_in_extension(const NativeFrame& frame) {
  return frame.file && !frame.file->is_runtime && !frame.file->is_system && !frame.file->is_vdso;
}

}  // namespace

size_t NativeCursor::move_to_holder_of(uint64_t stack_address) {
  while (index_ + 1 < native_.size() && native_[index_ + 1].registers.sp <= stack_address) ++index_;
  return move_to_runtime();
}

size_t NativeCursor::move_to_runtime() {
  while (index_ < native_.size() && !native_[index_].is_runtimes()) ++index_;
  return index_;
}

void NativeCursor::pass_call_of(const CodeFile* extension) {
  const auto rest = native_.subspan(index_);
  const auto found = std::ranges::find(rest, extension, &NativeFrame::file);
  if (found == rest.end() || !is_in_extension(*found)) return;
  index_ += static_cast<size_t>(found - rest.begin());
  move_to_runtime();
}

bool NativeCursor::sees_extension() const {
  return std::ranges::any_of(native_.subspan(index_), is_in_extension);
}

MixedStack interleave(const RuntimeSupport& kind, std::span<const ScriptFrame> script,
                      std::span<const NativeFrame> native, bool folds) {
  // A program that embeds the runtime keeps its frames.
  const size_t outermost = std::min(script.back().native, native.size());
  MixedStack mixed{.has_native_root =
                       !folds || std::ranges::any_of(native.subspan(outermost), is_in_extension)};
  mixed.frames.reserve(script.size() + native.size());
  auto next = script.begin();
  for (size_t i = 0; i < (mixed.has_native_root ? native.size() : outermost); ++i) {
    const bool is_inner = i < script.front().native;
    const bool runs_script = next != script.end() && next->native <= i;
    for (; next != script.end() && next->native <= i; ++next) mixed.frames.push_back({&*next});
    const NativeFrame& frame = native[i];
    // Compiled code is the script's frame itself.
    if (runs_script && frame.is_generated && !frame.file) continue;
    const bool is_worth_showing = is_inner && kind.shows_inner_frames && !frame.is_generated;
    if (!folds || !frame.is_runtimes() || is_worth_showing)
      mixed.frames.push_back({nullptr, &frame});
  }
  for (; next != script.end(); ++next) mixed.frames.push_back({&*next});
  return mixed;
}

}  // namespace pmuscope
