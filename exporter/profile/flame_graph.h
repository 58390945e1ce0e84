#pragma once

#include <string>

#include "model/profile.h"
#include "profile/hotspots.h"
#include "profile/own_code.h"

namespace pmuscope {

// A web page that needs nothing else.
std::string profile_to_flame_graph(const Profile& profile, const HotReport& report,
                                   const OwnCode& own);

}  // namespace pmuscope
