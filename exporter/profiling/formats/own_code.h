#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/pattern.h"
#include "profiling/stack/profile.h"

namespace pmuscope {

// One function of a stack. A location has several where functions were inlined.
struct Frame {
  const Location* location = nullptr;
  uint32_t function = 0;
  const SourceLine* line = nullptr;  // null without debug information
};

// Innermost first.
std::vector<Frame> frames_at(const Location& location);

// The function's name, or else where it is: "[unknown] in xz at 0x5a30".
std::string frame_name(const Profile& profile, const Frame& frame);

constexpr const char* kCutShortName = "[cut short]";

// Each is tried on a function's name, its program's or library's path, and its source file's path.
struct OwnRules {
  std::optional<Pattern> own;  // in place of the usual rules
  std::optional<Pattern> not_own;
};

bool is_library_name(std::string_view source);

// Picks a stack's own function from those of its frames that are own code, innermost first.
template <typename Item>
class OwnChoice {
 public:
  // Returns whether the choice is made.
  bool offer(const Item& item, bool is_jit, std::string_view source) {
    // A program that runs JIT code is a runtime, and what it does there it does for that code.
    if (is_jit) chosen_ = in_library_.value_or(item);
    if (!chosen_) chosen_ = item;
    if (!in_library_ && is_library_name(source)) in_library_ = item;
    return is_jit;
  }

  const std::optional<Item>& chosen() const { return chosen_; }

 private:
  std::optional<Item> chosen_;
  std::optional<Item> in_library_;
};

// Tells the workload's own code from the kernel's, the system's libraries' and its runtime's.
class OwnCode {
 public:
  // The profile must outlive this object.
  OwnCode(const Profile& profile, OwnRules rules);

  bool is_own(const Frame& frame) const;
  std::optional<Frame> innermost(const NamedSample& sample) const;

 private:
  const Profile& profile_;
  OwnRules rules_;
  std::vector<std::optional<Frame>> innermost_at_;  // by location
};

}  // namespace pmuscope
