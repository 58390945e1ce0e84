#pragma once

#include <span>
#include <string_view>
#include <vector>

namespace pmuscope {

inline constexpr size_t kMaxArguments = 1024;

// The first kMaxArguments arguments of a command line, including empty ones. A last argument with
// no zero byte after it was truncated, and is left out.
std::vector<std::string_view> arguments_of(std::string_view command_line);

// The script, module, jar or main class that an interpreter's arguments name, without its
// directory. The result points into one argument. It is empty if the arguments are ambiguous, since
// a wrong guess could put a secret in a label.
//
// Only the command line is seen. So any program named `node` or `python3` is taken for that
// interpreter, and options in the environment, such as NODE_OPTIONS, are not read.
std::string_view interpreted_program(std::span<const std::string_view> arguments);

}  // namespace pmuscope
