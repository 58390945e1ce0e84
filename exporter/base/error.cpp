#include "base/error.h"

#include <fmt/core.h>

#include <system_error>

namespace pmuscope {

Error system_failure(std::string_view operation, int error_number, std::string_view remedy) {
  return Error{fmt::format("cannot {}: {}{}{}", operation,
                           std::generic_category().message(error_number),
                           remedy.empty() ? "" : "; ", remedy)};
}

}  // namespace pmuscope
