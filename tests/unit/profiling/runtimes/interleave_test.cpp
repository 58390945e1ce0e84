#include "profiling/runtimes/interleave.h"

#include <gtest/gtest.h>

namespace pmuscope {
namespace {

// A native stack is a letter for each frame, innermost first: r for the runtime, j for its JIT
// code, c for the C library and x for an extension. Frame i has the stack from 100 * i on.
class Interleaving : public testing::Test {
 protected:
  std::vector<NativeFrame> native(std::string_view letters) const {
    std::vector<NativeFrame> frames;
    for (const char letter : letters) {
      const CodeFile* file = letter == 'r'   ? &runtime
                             : letter == 'c' ? &libc
                             : letter == 'x' ? &extension
                                             : nullptr;
      frames.push_back({static_cast<uint64_t>(letter), {.sp = 100 * frames.size()}, file, !file});
    }
    return frames;
  }

  // The script's frames are numbered from 1, and each is run by the native frame with that index.
  std::string mixed(std::string_view letters, const std::vector<size_t>& indexes,
                    bool folds = true) const {
    std::vector<ScriptFrame> script;
    script.reserve(indexes.size());
    for (const size_t index : indexes) script.push_back({.native = index});
    const std::vector<NativeFrame> frames = native(letters);
    std::string text;
    for (const MixedFrame& frame : interleave(kind, script, frames, folds).frames)
      text += static_cast<char>(frame.native ? frame.native->address
                                             : '1' + (frame.script - script.data()));
    return text;
  }

  CodeFile runtime{.is_runtime = true};
  CodeFile libc{.is_system = true};
  CodeFile extension;
  RuntimeSupport kind{};
};

TEST_F(Interleaving, FoldsTheRuntimeAndWhatStartedIt) {
  EXPECT_EQ(mixed("crrrrc", {2, 2, 4}), "c123");
  EXPECT_EQ(mixed("crrrrc", {2, 2, 4}, false), "cr12rr3rc");
}

TEST_F(Interleaving, KeepsAnExtensionBetweenACallbackAndItsCaller) {
  EXPECT_EQ(mixed("rrxcxrrc", {0, 6}), "1xcx2");
}

TEST_F(Interleaving, KeepsAProgramThatEmbedsTheRuntime) { EXPECT_EQ(mixed("rrxxc", {0}), "1xxc"); }

TEST_F(Interleaving, ShowsTheScriptPastTheEndOfANativeStack) {
  EXPECT_EQ(mixed("cx", {2, 2}), "cx12");
}

TEST_F(Interleaving, MayShowWhatTheRuntimeDoesForTheInnermostFrame) {
  kind.shows_inner_frames = true;
  EXPECT_EQ(mixed("crrjjrjr", {4, 6}), "crr12");
  EXPECT_EQ(mixed("crrjjrjr", {4, 6}, false), "crrj1r2r");
}

TEST_F(Interleaving, ACursorFindsFramesByStackAddressOrByExtension) {
  const std::vector<NativeFrame> frames = native("xrrxxrrc");
  NativeCursor by_address(frames);
  EXPECT_EQ(by_address.move_to_holder_of(250), 2);
  EXPECT_EQ(by_address.move_to_holder_of(150), 2) << "it never goes back";
  EXPECT_EQ(by_address.move_to_holder_of(5000), frames.size());

  NativeCursor by_call(frames);
  by_call.pass_call_of(&extension);
  EXPECT_EQ(by_call.move_to_runtime(), 1);
  by_call.pass_call_of(&libc);
  EXPECT_EQ(by_call.move_to_runtime(), 1);
  by_call.pass_call_of(&extension);
  EXPECT_EQ(by_call.move_to_runtime(), 5);
  EXPECT_FALSE(by_call.sees_extension());
}

}  // namespace
}  // namespace pmuscope
