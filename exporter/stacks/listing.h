#pragma once

#include "model/profile.h"
#include "stacks/naming.h"
#include "stacks/process_files.h"

namespace pmuscope {

// Fills in the instructions of a region, with their source lines, or else the problem.
void list_code(Listing& listing, const NamedRecording& named, const ProcessFiles& files);

}  // namespace pmuscope
