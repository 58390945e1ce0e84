#pragma once

#include <string>
#include <vector>

#include "model/profile.h"
#include "symbols/process_files.h"

namespace pmuscope {

// A profile with its sources, functions and samples filled in.
Profile symbolize(std::vector<Sample> samples, ProcessFiles& files,
                  const std::string& kallsyms_path);

}  // namespace pmuscope
