#pragma once

#include <string_view>

#include "profiling/stack/profile.h"

// What is known of the libraries, runtimes and standard libraries that are not a workload's own
// code. Each function judges by names alone.
namespace pmuscope {

// Files.
bool is_system_library(const CodeSource& source);
// A shared library that a package manager has put in place, as opposed to the application.
bool is_installed_library(const CodeSource& source);
bool is_system_source_file(std::string_view path);
// A shared library, unless it is an interpreter: libruby is to Ruby what the program python3 is to
// Python.
bool is_loaded_library(std::string_view file_name);
// Node is one program with V8, libuv, OpenSSL and more linked in. Other programs may have its name,
// so it takes one of its functions too.
bool is_node(std::string_view file_name, std::string_view function);

// Functions that a compiler, an allocator or a language's standard library adds to a program.
bool is_runtime_function(std::string_view name);
// Code that a JIT compiler has made for its runtime or standard library.
bool is_jit_runtime(std::string_view name);

// Whether a function of a static program is glibc's or musl's.
enum class InCLibrary {
  kNo,
  kYes,
  kPerhaps,  // the library has an inner function of this name, but a program may well have one too
};
InCLibrary is_in_c_library(std::string_view name);

}  // namespace pmuscope
