#pragma once

#include <functional>
#include <string>

#include "base/fd.h"
#include "profiling/symbols/elf_file.h"

// Finds debug information that is kept apart from its code. Nothing is fetched from the network.
namespace pmuscope {

// Whether the file at a path is the wanted one.
using FileTest = std::function<bool(const Fd&)>;
// Tries the path in each relevant root, and returns the first file that passes the test, if any.
using FileFinder = std::function<Fd(const std::string& path, const FileTest& test)>;

// Searches by build id, then by .gnu_debuglink and by the file's own `path`. Empty if there is
// none.
Fd find_debug_file(const ElfFile& elf, const std::string& path, const FileFinder& find);

// The file that dwz has moved this debug file's shared entries to. Empty if there is none.
Fd find_shared_debug_file(const ElfFile& debug, const FileFinder& find);

// The ELF file of symbols that is packed in .gnu_debugdata. Empty if there is none. Throws Error.
Fd unpack_mini_debug_file(const ElfFile& elf);

}  // namespace pmuscope
