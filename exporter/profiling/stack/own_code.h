#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/pattern.h"
#include "profiling/stack/profile.h"

namespace pmuscope {

// One function call in a stack. A location has several frames where functions were inlined.
struct Frame {
  const Location* location = nullptr;
  uint32_t function = 0;
  const SourceLine* line = nullptr;  // null without debug information
};

// The location's frames, innermost first.
std::vector<Frame> frames_at(const Location& location);

// The function's name or, without one, its position: "[unknown] in xz at 0x5a30".
std::string frame_name(const Profile& profile, const Frame& frame);

// Each pattern is tried on a function's name, the path of its program or library, and the path of
// its source file.
struct OwnRules {
  std::optional<Pattern> own;  // replaces the default rules
  std::optional<Pattern> not_own;
};

// Tells the workload's own code from the kernel's, the system's libraries' and its runtime's. The
// continuous profile makes one for each batch, so each name and path is judged only once.
class OwnCode {
 public:
  // The profile must outlive this object.
  OwnCode(const Profile& profile, OwnRules rules);

  Ownership ownership_of(const Frame& frame) const;
  bool is_own(const Frame& frame) const { return ownership_of(frame) != Ownership::kNone; }

  // The frame to blame for the sample: the innermost one in own code. If a script has none of its
  // own on the stack, a package is blamed, or else its standard library. Nothing if there is none.
  std::optional<Frame> innermost(const StackSample& sample) const;

 private:
  // A frame is own code if its function or its source file is chosen, and neither is excluded.
  struct Verdict {
    bool is_chosen = false;
    bool is_excluded = false;

    void operator|=(const Verdict& other) {
      is_chosen |= other.is_chosen;
      is_excluded |= other.is_excluded;
    }
  };

  void apply_default_rules();
  std::optional<Frame> innermost_in_script(const StackSample& sample) const;
  std::optional<Frame> innermost_at(const Location& location) const;

  const Profile& profile_;
  OwnRules rules_;
  std::vector<Verdict> functions_;
  std::vector<Verdict> files_;
  std::vector<bool> in_c_library_;  // by function
  std::vector<bool> is_library_;    // by source
  std::vector<Ownership> ranks_;    // by source: what its chosen functions are
  bool has_scripts_ = false;
};

}  // namespace pmuscope
