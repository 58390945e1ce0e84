#pragma once

#include <string>

namespace pmuscope {

// The name of a process whose command line may say which program it runs. The BPF program compares
// the first eight bytes of the name, so other execs cost almost nothing.
struct InterpreterName {
  std::string text;
  bool is_whole = false;           // otherwise a prefix, as of python3.12
  bool runs_text_after_c = false;  // with -c as its first argument, it runs no program
};

}  // namespace pmuscope
