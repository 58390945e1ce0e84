#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/pattern.h"
#include "model/profile.h"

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
