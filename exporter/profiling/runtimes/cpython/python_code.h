#pragma once

#include <cstdint>
#include <string_view>

#include "profiling/runtimes/cpython/python_layout.h"

namespace pmuscope {

// Reads a code object. Its lines are by the index of the instruction. Throws Unreadable.
ScriptFunction read_python_code(const PythonLayout& layout, uint64_t code, RemoteMemory& memory,
                                bool wants_lines);

// Decodes co_linetable, whose format changed with 3.11.
LineTable python_lines(int minor, std::string_view table, int64_t first_line);

}  // namespace pmuscope
