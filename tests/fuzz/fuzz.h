#pragma once

#include <cstdint>
#include <cstdlib>
#include <string_view>

namespace pmuscope::test {

// libFuzzer saves the input, and its stack trace names the line.
inline void require(bool condition) {
  if (!condition) std::abort();
}

inline std::string_view as_text(const uint8_t* data, size_t size) {
  return {reinterpret_cast<const char*>(data), size};
}

}  // namespace pmuscope::test
