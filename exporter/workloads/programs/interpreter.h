#pragma once

#include <string>

namespace pmuscope {

// The name of processes whose command line may tell which program they run. The kernel's side
// compares the first eight bytes, so that other execs cost nothing.
struct InterpreterName {
  std::string text;
  bool is_whole = false;           // otherwise a prefix, as of python3.12
  bool runs_text_after_c = false;  // with -c as its first argument, it runs no program
};

}  // namespace pmuscope
