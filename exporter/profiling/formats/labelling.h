#pragma once

#include <optional>

#include "profiling/formats/own_code.h"
#include "profiling/stack/labelled_stacks.h"
#include "profiling/stack/profile.h"

// Between a profile and its stacks by name alone.
namespace pmuscope {

// Those that get the same names and have the same tag are merged.
LabelledStacks label_stacks(const Profile& profile, const OwnCode& own);

// Each label becomes a location. It fills in nothing that describes the run.
Profile profile_of(const LabelledStacks& labelled);

// As OwnCode::innermost with the usual rules.
std::optional<uint32_t> innermost_own(const LabelledStacks& labelled, const LabelledStack& stack);

}  // namespace pmuscope
