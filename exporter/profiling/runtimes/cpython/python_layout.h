#pragma once

#include <cstdint>

#include "profiling/runtimes/runtime.h"

namespace pmuscope {

// The offsets in CPython's structures on 64-bit machines.
struct PythonLayout {
  int minor = 0;
  int64_t interpreters = 0;  // in _PyRuntime
  pmu_thread_lists lists{};

  // Up to 3.12, each call of the eval loop has a CFrame on the native stack, and those form a list.
  int64_t cframe = 0;  // in the thread's state
  int64_t previous_cframe = 0;
  // In 3.11 and 3.12 this is in the CFrame, and otherwise in the thread's state.
  int64_t current_frame = 0;

  struct Frame {
    int64_t previous, code, instruction;
    int64_t entry_mark;  // is_entry in 3.11, and owner from 3.12
  } frame{};
  struct Code {
    int64_t file, name, qualified_name, first_line, line_table, bytecode;
  } code{};

  // A free-threaded build has more in the header of each object, and a wider field in each string.
  bool is_free_threaded = false;
  int64_t header_bytes() const { return is_free_threaded ? 32 : 16; }
};

// Throws as RuntimeSupport::attach does.
PythonLayout read_python_layout(const LoadedFile& file, RemoteMemory& memory);

}  // namespace pmuscope
