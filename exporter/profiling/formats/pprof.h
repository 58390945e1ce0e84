#pragma once

#include <string>

#include "profiling/stack/profile.h"

namespace pmuscope {

// Samples with this label are subtracted, as those of pprof's -diff_base are.
constexpr const char* kPprofBaseLabel = "pprof::base";

// The bytes of a gzipped profile.proto. It holds all names, so pprof needs none of the programs.
std::string profile_to_pprof(const Profile& profile);

}  // namespace pmuscope
