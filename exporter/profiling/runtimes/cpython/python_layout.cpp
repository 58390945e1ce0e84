#include "profiling/runtimes/cpython/python_layout.h"

#include <fmt/core.h>

#include <array>

#include "base/pattern.h"

namespace pmuscope {
namespace {

// These come from the headers of each release. Patch releases keep them.
constexpr PythonLayout kPython310{.minor = 10,
                                  .interpreters = 32,
                                  .lists = {0, 8, 8, 176},
                                  .cframe = 48,
                                  .previous_cframe = 8,
                                  .current_frame = 24,
                                  .frame = {24, 32, 96},
                                  .code = {104, 112, 112, 40, 120}};
constexpr PythonLayout kPython311{.minor = 11,
                                  .interpreters = 40,
                                  .lists = {0, 16, 8, 152},
                                  .cframe = 56,
                                  .previous_cframe = 16,
                                  .current_frame = 8,
                                  .frame = {48, 32, 56, 68},
                                  .code = {112, 120, 128, 72, 136, 184}};
constexpr PythonLayout kPython312{.minor = 12,
                                  .interpreters = 40,
                                  .lists = {0, 72, 8, 136},
                                  .cframe = 56,
                                  .current_frame = 0,
                                  .frame = {8, 0, 56, 70},
                                  .code = {112, 120, 128, 68, 136, 192}};

// From 3.13, _PyRuntime begins with _Py_DebugOffsets, which holds the offsets. These are the places
// of its parts, which move with each minor release.
struct DebugOffsetParts {
  uint64_t thread, frame, code;
};
constexpr DebugOffsetParts kPartsIn313{152, 224, 272};
constexpr DebugOffsetParts kPartsIn314{176, 248, 312};

// Returns nothing if the offsets are not there.
std::optional<PythonLayout> read_debug_offsets(int minor, uint64_t runtime, RemoteMemory& memory) {
  if (memory.bytes(runtime, 8) != "xdebugpy") return std::nullopt;
  const auto at = [&](uint64_t place) { return memory.at<uint32_t>(runtime + place); };
  const auto [thread, frame, code] = minor == 13 ? kPartsIn313 : kPartsIn314;
  return PythonLayout{.minor = minor,
                      .interpreters = at(40),
                      .lists = {at(64), at(72), at(thread + 16), at(thread + 40)},
                      .current_frame = at(thread + 32),
                      .frame = {at(frame + 8), at(frame + 16), at(frame + 24), at(frame + 40)},
                      .code = {at(code + 8), at(code + 16), at(code + 24), at(code + 40),
                               at(code + 32), at(code + 72)},
                      .is_free_threaded = at(16) != 0};
}

// A build that traces references has a longer header in each object, and exports a function for it.
std::optional<PythonLayout> layout_of_minor(int minor, const LoadedFile& file,
                                            RemoteMemory& memory) {
  if (minor == 13 || minor == 14)
    return read_debug_offsets(minor, file.symbol("_PyRuntime"), memory);
  if (file.symbol("PyModule_Create2TraceRefs") != 0) return std::nullopt;
  for (const PythonLayout& layout : {kPython310, kPython311, kPython312}) {
    if (layout.minor == minor) return layout;
  }
  return std::nullopt;
}

}  // namespace

PythonLayout read_python_layout(const LoadedFile& file, RemoteMemory& memory) {
  // Py_Version came with 3.11, and PyIter_Send with 3.10. An older release has only its file's
  // name.
  const uint64_t stated = file.symbol("Py_Version");
  if (stated == 0 && file.symbol("PyIter_Send") == 0) {
    const auto number = Pattern(R"([23]\.[0-9])").captures_in(file.name);
    throw Unsupported{fmt::format("CPython {}", number.empty() ? "before 3.10" : number[0])};
  }
  constexpr uint32_t kFinal = 0xf;
  const uint32_t version = stated != 0 ? memory.at<uint32_t>(stated) : 0x030a00f0;
  const uint32_t major = version >> 24;
  const auto minor = static_cast<int>(version >> 16 & 0xff);
  // Layouts still change between alpha and beta releases.
  const bool is_final = (version >> 4 & 0xf) == kFinal;
  if (major == 3 && is_final) {
    if (const auto layout = layout_of_minor(minor, file, memory)) return *layout;
  }
  const bool is_known_minor = major == 3 && minor >= 10 && minor <= 14;
  throw Unsupported{
      fmt::format("{}CPython {}.{}", is_known_minor ? "this build of " : "", major, minor)};
}

}  // namespace pmuscope
