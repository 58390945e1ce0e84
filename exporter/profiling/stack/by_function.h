#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "profiling/stack/own_code.h"
#include "profiling/stack/profile.h"

// A profile "by function" has no addresses, lines, paths or pids: each location is a whole
// function. The symbolizer's messages, the store and flame graphs need no more detail than that.
namespace pmuscope {

// Identifies a function across profiles.
struct FunctionKey {
  std::string name;
  std::string source;
  FrameKind kind = FrameKind::kUnknown;
  Ownership ownership = Ownership::kNone;

  auto operator<=>(const FunctionKey&) const = default;
};

// The function at a location of a profile by function.
FunctionKey function_at(const Profile& profile, uint32_t location);

// Adds functions to a profile by function, which must outlive this object.
class FunctionAdder {
 public:
  explicit FunctionAdder(Profile& profile);

  // Returns the function's new location, whose index is also that of the function.
  uint32_t add(FunctionKey function);

 private:
  Profile& profile_;
  std::map<std::pair<std::string, FrameKind>, size_t> source_ids_;
};

// Makes a profile by function. Inlined functions become frames, names become printable, and stacks
// that then look the same are summed. The fields that describe the run are left empty.
Profile merge_by_function(const Profile& profile, const OwnCode& own);

}  // namespace pmuscope
