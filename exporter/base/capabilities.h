#pragma once

#include <vector>

namespace pmuscope {

// Capabilities are numbered as in <linux/capability.h>.
bool has_capability(int capability);

// Makes the permitted ones effective. The container image's program starts with none effective.
void use_permitted_capabilities();

// Gives up all others for good. It acts on the calling thread and the threads made after it.
void keep_only_capabilities(const std::vector<int>& capabilities);

}  // namespace pmuscope
