#pragma once

#include <optional>
#include <string>

namespace pmuscope {

// The line of whatever follows the first document, which YAML::Load would pass over in silence.
// Throws YAML::Exception.
std::optional<int> line_of_excess(const std::string& yaml);

}  // namespace pmuscope
