#pragma once

#include "profiling/processes/naming.h"
#include "profiling/processes/process_files.h"
#include "profiling/stack/profile.h"

namespace pmuscope {

// Fills in the instructions of a region, with their source lines, or else the problem.
void list_code(Listing& listing, const NamedRecording& named, const ProcessFiles& files);

}  // namespace pmuscope
