#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace pmuscope {

// One box of a flame graph. Its texts are printable.
struct StackLabel {
  enum class Kind : uint8_t { kProcess, kOwn, kLibrary, kJit, kKernel, kCutShort };

  std::string name;
  std::string source;
  Kind kind = Kind::kProcess;

  auto operator<=>(const StackLabel&) const = default;
};

struct LabelledStack {
  // Outermost first: its process's name, a mark if it is not whole, and then its functions.
  std::vector<uint32_t> labels;
  uint64_t count = 0;
  uint64_t weight = 0;
  uint64_t tag = 0;  // as in Sample
};

// Call stacks by name alone, without addresses or lines.
struct LabelledStacks {
  std::vector<StackLabel> labels;
  std::vector<LabelledStack> stacks;
};

// The tag of a sample of `serve --profile`.
struct SampleTag {
  uint32_t event = 0;  // into the profiled events
  uint32_t unix_second = 0;

  static SampleTag of(uint64_t tag) {
    return {static_cast<uint32_t>(tag >> 32), static_cast<uint32_t>(tag)};
  }
  uint64_t packed() const { return uint64_t{event} << 32 | unix_second; }
};

}  // namespace pmuscope
