#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace pmuscope {

// Splits a stream of JSON into its top-level objects, whether they follow one another or are in an
// array. An object that is too large is skipped, so that the objects after it are still read.
class ObjectSplitter {
 public:
  static constexpr size_t kMaxObjectBytes = 1 << 20;

  explicit ObjectSplitter(std::function<void(std::string_view)> take) : take_(std::move(take)) {}

  // Throws Error if anything else stands between the objects.
  void add(std::string_view piece);

  size_t skipped_count() const { return skipped_count_; }

 private:
  std::function<void(std::string_view)> take_;
  std::string object_;  // no more than one byte past the limit
  size_t depth_ = 0;
  bool in_string_ = false;
  bool after_backslash_ = false;
  size_t skipped_count_ = 0;
};

}  // namespace pmuscope
