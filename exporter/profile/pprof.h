#pragma once

#include <string>

#include "model/profile.h"

namespace pmuscope {

// The bytes of a gzipped profile.proto. It holds all names, so pprof needs none of the programs.
std::string profile_to_pprof(const Profile& profile);

}  // namespace pmuscope
