#pragma once

#include <string>
#include <vector>

#include "hotspots/process_files.h"
#include "hotspots/profile.h"

namespace pmuscope {

// A profile with its sources, functions and samples filled in.
Profile symbolize(std::vector<Sample> samples, ProcessFiles& files,
                  const std::string& kallsyms_path);

}  // namespace pmuscope
