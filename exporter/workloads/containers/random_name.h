#pragma once

#include <string_view>

namespace pmuscope {

// Whether Docker or Podman generated this name, such as "eager_turing", for an unnamed container.
bool is_random_name(std::string_view name);

}  // namespace pmuscope
