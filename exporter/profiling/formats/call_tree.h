#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "profiling/formats/own_code.h"
#include "profiling/stack/labelled_stacks.h"
#include "profiling/stack/profile.h"

namespace pmuscope {

// Stacks, merged by their labels.
class CallTree {
 public:
  // The tag of the stacks that the others are compared with.
  static constexpr uint64_t kBaseTag = UINT64_MAX;

  // Stacks that pass through one label, under the same callers.
  struct Node {
    uint32_t label = 0;
    size_t depth = 0;
    uint64_t count = 0;
    uint64_t weight = 0;
    uint64_t own_count = 0;  // of those that end here
    uint64_t own_weight = 0;
    uint64_t base_weight = 0;  // is in none of the above
  };

  explicit CallTree(LabelledStacks labelled);

  const std::vector<StackLabel>& labels() const { return labels_; }

  // Callers before their callees, which are in order of name. `take` returns whether to go on to
  // a node's callees.
  void walk(const std::function<bool(const Node&)>& take) const;

 private:
  std::vector<StackLabel> labels_;     // in order
  std::vector<LabelledStack> stacks_;  // in order of their labels
};

// One line for each stack, as `main;f;g 12`: samples of the CPU clock, and otherwise events.
std::string profile_to_folded(const Profile& profile, const OwnCode& own);

}  // namespace pmuscope
