#include "profiling/runtimes/script_function.h"

#include <fmt/core.h>

namespace pmuscope {

std::string name_by_place(std::string_view name, std::string_view file, uint32_t line) {
  return fmt::format("{}@{}{}", name, file.substr(file.rfind('/') + 1),
                     line == 0 ? "" : fmt::format(":{}", line));
}

bool has_any_part(std::string_view path, std::initializer_list<std::string_view> parts) {
  return std::ranges::any_of(parts, [&](auto part) { return path.find(part) != path.npos; });
}

bool is_installed_command(std::string_view path) {
  return path.substr(0, path.rfind('/') + 1).ends_with("bin/");
}

}  // namespace pmuscope
