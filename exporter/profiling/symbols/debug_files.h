#pragma once

#include <functional>
#include <string>

#include "base/fd.h"
#include "profiling/symbols/elf_file.h"

// Finds debug information that is kept apart from its code. Nothing is fetched from the network.
namespace pmuscope {

// Whether the file at a path is the wanted one.
using FileTest = std::function<bool(const Fd&)>;
// The first file at that path, in any root that counts, that passes the test. Empty if none does.
using FileFinder = std::function<Fd(const std::string& path, const FileTest& test)>;

// By build id, or else by .gnu_debuglink or by `path`, the file's own. Empty if there is none.
Fd find_debug_file(const ElfFile& elf, const std::string& path, const FileFinder& find);

// The file that dwz has moved this one's shared entries to. Empty if there is none.
Fd find_shared_debug_file(const ElfFile& debug, const FileFinder& find);

// The ELF file of symbols that is packed in .gnu_debugdata. Empty if there is none. Throws Error.
Fd unpack_mini_debug_file(const ElfFile& elf);

}  // namespace pmuscope
