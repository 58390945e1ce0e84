#pragma once

#include <string>
#include <vector>

namespace pmuscope {

// Demangles the C++ and Rust names among these, in place. A name that cannot be demangled stays.
// It forks, so call it while the program has one thread.
void demangle(std::vector<std::string>& names);

}  // namespace pmuscope
