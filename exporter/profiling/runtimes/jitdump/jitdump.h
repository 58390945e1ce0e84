#pragma once

#include <string>

#include "profiling/runtimes/runtime.h"

// jit-PID.dump: a binary file with a timestamp, a name and the machine code for each function that
// a runtime compiles. The runtime maps the file as code, so that a profiler notices it.
namespace pmuscope {

std::unique_ptr<Runtime> find_jitdump(const std::shared_ptr<CodeFile>& file);

// Reads up to the first damaged record. Returns a phrase that describes the damage, or nothing.
std::string read_jitdump(const std::shared_ptr<CodeFile>& dump, JitSymbols& symbols);

}  // namespace pmuscope
