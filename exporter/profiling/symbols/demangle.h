#pragma once

#include <string>
#include <unordered_map>
#include <vector>

namespace pmuscope {

// Demangles the C++ and Rust names among these, in place. A name that cannot be demangled stays.
// It forks, so call it while the program has one thread.
void demangle(std::vector<std::string>& names);

// The same, but it remembers the answers, so that a name costs a child process only once.
class Demangler {
 public:
  void demangle(std::vector<std::string>& names);

 private:
  std::unordered_map<std::string, std::string> known_;
  size_t bytes_ = 0;
};

}  // namespace pmuscope
