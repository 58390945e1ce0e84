#include "workloads/api/object_splitter.h"

#include <utility>

#include "base/error.h"

namespace pmuscope {

void ObjectSplitter::add(std::string_view piece) {
  for (const char c : piece) {
    if (depth_ == 0 && c != '{') {
      if (std::string_view("[], \t\r\n").find(c) != std::string_view::npos) continue;
      throw Error("its answer is not JSON objects; give the socket of Docker's or Podman's API");
    }
    if (object_.size() <= kMaxObjectBytes) object_ += c;
    if (in_string_) {
      in_string_ = after_backslash_ || c != '"';
      after_backslash_ = !after_backslash_ && c == '\\';
    } else if (c == '"') {
      in_string_ = true;
    } else if (c == '{') {
      ++depth_;
    } else if (c == '}' && --depth_ == 0) {
      const std::string whole = std::exchange(object_, {});
      if (whole.size() <= kMaxObjectBytes) {
        take_(whole);
      } else {
        ++skipped_count_;
      }
    }
  }
}

}  // namespace pmuscope
