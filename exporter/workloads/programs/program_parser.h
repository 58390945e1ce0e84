#pragma once

#include <span>
#include <string_view>
#include <vector>

namespace pmuscope {

inline constexpr size_t kMaxArguments = 1024;

// The first kMaxArguments of a command line, with the empty ones. One that no zero byte ends was
// cut, and is left out.
std::vector<std::string_view> arguments_of(std::string_view command_line);

// The script, module, jar or main class that an interpreter's arguments name, without its
// directory. It is a part of one argument, and empty whenever there is doubt.
std::string_view interpreted_program(std::span<const std::string_view> arguments);

}  // namespace pmuscope
