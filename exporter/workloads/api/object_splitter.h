#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace pmuscope {

// Cuts JSON that arrives in pieces into its outermost objects, whether those follow one another or
// are in an array. One that is too large is passed over, so it costs no other its turn.
class ObjectSplitter {
 public:
  static constexpr size_t kMaxObjectBytes = 1 << 20;

  explicit ObjectSplitter(std::function<void(std::string_view)> take) : take_(std::move(take)) {}

  // Throws Error if anything else stands between the objects.
  void add(std::string_view piece);

  size_t passed_over() const { return passed_over_; }

 private:
  std::function<void(std::string_view)> take_;
  std::string object_;  // no more than one byte past the limit
  size_t depth_ = 0;
  bool in_string_ = false;
  bool after_backslash_ = false;
  size_t passed_over_ = 0;
};

}  // namespace pmuscope
