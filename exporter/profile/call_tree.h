#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "model/profile.h"
#include "profile/own_code.h"

namespace pmuscope {

// A profile's stacks, merged by their functions' names. Each begins with its process's name, and
// then with kCutShortName if it is not whole.
class CallTree {
 public:
  enum class Kind { kProcess, kOwn, kLibrary, kJit, kKernel, kCutShort };

  struct Label {
    std::string name;
    std::string source;
    Kind kind = Kind::kProcess;

    auto operator<=>(const Label&) const = default;
  };

  // Stacks that pass through one label, under the same callers.
  struct Node {
    uint32_t label = 0;
    size_t depth = 0;
    uint64_t count = 0;
    uint64_t weight = 0;
    uint64_t own_count = 0;  // of those that end here
    uint64_t own_weight = 0;
  };

  // The profile must outlive this object.
  CallTree(const Profile& profile, const OwnCode& own);

  const std::vector<Label>& labels() const { return labels_; }

  // Callers before their callees, which are in order of name. `take` returns whether to go on to
  // a node's callees.
  void walk(const std::function<bool(const Node&)>& take) const;

 private:
  struct Stack {
    std::vector<uint32_t> labels;  // outermost first
    uint64_t count = 0;
    uint64_t weight = 0;
  };

  std::vector<Label> labels_;  // in order
  std::vector<Stack> stacks_;  // in order of their labels
};

// One line for each stack, as `main;f;g 12`: samples of the CPU clock, and otherwise events.
std::string profile_to_folded(const Profile& profile, const OwnCode& own);

}  // namespace pmuscope
