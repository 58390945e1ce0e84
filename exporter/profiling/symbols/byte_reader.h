#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <string_view>

namespace pmuscope {

// Reads the fields of an untrusted table in this machine's byte order. Past the end it returns
// zeros, and ok() stays false.
class ByteReader {
 public:
  explicit ByteReader(std::string_view bytes, uint64_t position = 0) : bytes_(bytes) {
    take(position);
  }

  bool ok() const { return ok_; }
  bool at_end() const { return position_ == bytes_.size(); }
  size_t position() const { return position_; }

  std::string_view take(uint64_t size) {
    ok_ = ok_ && size <= bytes_.size() - position_;
    const std::string_view taken = ok_ ? bytes_.substr(position_, size) : std::string_view();
    position_ = ok_ ? position_ + size : bytes_.size();
    return taken;
  }

  std::string_view rest() { return take(bytes_.size() - position_); }

  template <typename Field>
  Field read() {
    Field field{};
    const std::string_view bytes = take(sizeof(field));
    if (ok_) std::memcpy(&field, bytes.data(), sizeof(field));
    return field;
  }

  // Reads a string and its terminating zero byte. A string longer than `most` is cut.
  std::string_view text(size_t most) {
    const std::string_view found = take(std::min(bytes_.substr(position_, most).find('\0'), most));
    take(1);
    return found;
  }

  uint64_t uleb() { return leb(false); }
  int64_t sleb() { return static_cast<int64_t>(leb(true)); }

 private:
  uint64_t leb(bool is_signed) {
    uint64_t value = 0;
    for (int shift = 0; shift < 64; shift += 7) {
      const uint64_t byte = read<uint8_t>();
      value |= (byte & 0x7f) << shift;
      if (byte & 0x80) continue;
      return is_signed && (byte & 0x40) && shift < 57 ? value | UINT64_MAX << (shift + 7) : value;
    }
    take(UINT64_MAX);
    return 0;
  }

  std::string_view bytes_;
  size_t position_ = 0;
  bool ok_ = true;
};

}  // namespace pmuscope
