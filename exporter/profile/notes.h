#pragma once

#include <string>
#include <vector>

#include "model/profile.h"
#include "profile/own_code.h"

namespace pmuscope {

// What was lost, cut short or left without a name, and why: one sentence for each cause.
std::vector<std::string> notes_on(const Profile& profile, const OwnCode& own);

}  // namespace pmuscope
