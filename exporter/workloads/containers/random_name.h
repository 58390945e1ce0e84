#pragma once

#include <string_view>

namespace pmuscope {

// Whether this is a name that Docker or Podman gives a container that has none, as "eager_turing".
bool is_random_name(std::string_view name);

}  // namespace pmuscope
