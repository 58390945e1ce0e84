#pragma once

#include <string>
#include <vector>

#include "profiling/stack/own_code.h"
#include "profiling/stack/profile.h"

namespace pmuscope {

// What was lost, cut short or left without a name, and why: one sentence for each cause.
std::vector<std::string> notes_on(const Profile& profile, const OwnCode& own);

}  // namespace pmuscope
