#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "profiling/stack/own_code.h"
#include "profiling/stack/profile.h"

namespace pmuscope {

// Stacks, merged where they begin with the same callers. Each process name is a root. A stack that
// is not whole hangs below a marker such as "[cut short]".
class CallTree {
 public:
  // What a flame graph shows in a box.
  struct Label {
    enum class Style : uint8_t { kProcess, kOwn, kLibrary, kJit, kKernel, kMarker };

    std::string name;
    std::string source;
    Style style = Style::kProcess;

    auto operator<=>(const Label&) const = default;
  };

  // The sum of the stacks that reach one label through the same callers.
  struct Node {
    uint32_t label = 0;  // an index into labels()
    size_t depth = 0;
    uint64_t count = 0;
    uint64_t weight = 0;
    uint64_t self_count = 0;  // these two sum only the stacks that have no callee here
    uint64_t self_weight = 0;
    uint64_t base_weight = 0;  // the baseline's stacks count here and in no other field
  };

  // Takes a profile by function.
  explicit CallTree(Profile profile);

  const std::vector<Label>& labels() const { return labels_; }

  // Visits a caller before its callees, and the callees in order of name. `visit` returns whether
  // to descend into the node.
  void walk(const std::function<bool(const Node&)>& visit) const;

 private:
  std::vector<Label> labels_;  // sorted
  // Sorted by their frames, which are paths from a root: indexes into labels_, outermost first.
  std::vector<StackSample> paths_;
};

// One line for each stack, such as `main;f;g 12`. The number is of samples for the CPU clock, and
// of events otherwise.
std::string profile_to_folded(const Profile& profile, const OwnCode& own);

}  // namespace pmuscope
