#pragma once

#include <optional>
#include <string>

namespace pmuscope {

// YAML also ends a line at a lone CR. yaml-cpp does not, so a comment would swallow what follows.
std::string with_line_feeds(std::string yaml);

// The line of whatever follows the first document, which YAML::Load would pass over in silence.
// Throws YAML::Exception.
std::optional<int> line_of_excess(const std::string& yaml);

}  // namespace pmuscope
