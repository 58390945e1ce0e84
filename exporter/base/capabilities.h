#pragma once

#include <vector>

namespace pmuscope {

// Capabilities are numbered as in <linux/capability.h>.
bool has_capability(int capability);

// Makes the permitted capabilities effective. In the container image, none is effective at start.
void use_permitted_capabilities();

// Drops all other capabilities permanently, for the calling thread and threads created later.
void keep_only_capabilities(const std::vector<int>& capabilities);

}  // namespace pmuscope
