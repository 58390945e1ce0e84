#pragma once

#include <string_view>

namespace pmuscope {

// Whether an Accept header asks for Prometheus's protobuf format by name, and ranks it no lower
// than the text format.
bool prefers_protobuf(std::string_view accept);

}  // namespace pmuscope
