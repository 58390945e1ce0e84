#pragma once

#include <string_view>

#include "profiling/runtimes/runtime.h"

namespace pmuscope {

// The runtime that a mapped file may hold, by its name alone. Null for any other file.
const RuntimeSupport* kind_of_runtime_in(std::string_view path);

// Reads the file's exports, unless that has been done. Returns nothing if it does not hold the
// runtime after all, as with a small program that loads the runtime's library. May throw Deferred.
std::optional<LoadedFile> load_runtime_file(const RuntimeSupport& kind, CodeFile& file,
                                            const Mapping& mapping);

}  // namespace pmuscope
