#pragma once

#include <algorithm>
#include <array>
#include <string_view>

#include "base/text.h"

// Recognises the ids, hashes and numbers in generated names.
namespace pmuscope {

constexpr size_t kContainerIdLength = 64;
constexpr size_t kShortIdLength = 12;  // as Docker and Podman show a container's or an image's
constexpr size_t kUuidLength = 36;

// False for empty text.
inline bool is_made_of(std::string_view text, std::string_view characters) {
  return !text.empty() && text.find_first_not_of(characters) == text.npos;
}

inline bool has_digit(std::string_view text) {
  return text.find_first_of("0123456789") != text.npos;
}

inline bool is_number(std::string_view text) { return is_made_of(text, "0123456789"); }

inline bool is_hex(std::string_view text) { return is_made_of(text, "0123456789abcdef"); }

inline bool is_hex_id(std::string_view text, size_t length) {
  return text.size() == length && is_hex(text);
}

inline bool is_uuid(std::string_view text) {
  return text.size() == kUuidLength &&
         std::ranges::equal(split(text, '-'), std::array{8U, 4U, 4U, 4U, 12U}, is_hex_id);
}

// The text between the prefix and the suffix. Empty if the text lacks either.
inline std::string_view between(std::string_view prefix, std::string_view text,
                                std::string_view suffix = {}) {
  if (!text.starts_with(prefix)) return {};
  text.remove_prefix(prefix.size());
  return text.ends_with(suffix) ? text.substr(0, text.size() - suffix.size()) : std::string_view();
}

// NAME of "NAME-UUID". Empty for any other text.
inline std::string_view before_uuid(std::string_view text) {
  if (text.size() <= kUuidLength) return {};
  const size_t start = text.size() - kUuidLength;
  return is_uuid(text.substr(start)) ? between("", text.substr(0, start), "-") : std::string_view();
}

}  // namespace pmuscope
