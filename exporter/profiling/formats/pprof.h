#pragma once

#include <string>

#include "profiling/stack/profile.h"

namespace pmuscope {

// The bytes of a gzipped profile.proto. The profile is symbolized, so pprof needs no binaries.
std::string profile_to_pprof(const Profile& profile);

}  // namespace pmuscope
