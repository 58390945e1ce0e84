#pragma once

#include <charconv>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace pmuscope {

// Replaces each invalid UTF-8 sequence with U+FFFD.
std::string valid_utf8(std::string_view text);

// Valid UTF-8 with control characters and direction overrides replaced by '?': safe on a terminal.
std::string printable(std::string_view text);

std::string lower_case(std::string_view text);

// Without the white space, or the given characters, at either end.
std::string_view trimmed(std::string_view text, std::string_view margin = " \t\r\n");

// The non-empty parts between separators. They point into text.
std::vector<std::string_view> split(std::string_view text, char separator);

// Returns the first word of `text`, and removes that word and the blanks after it.
std::string_view take_word(std::string_view& text);

// Whether `word` is in the space-separated list `words`.
bool is_one_of(std::string_view words, std::string_view word);

// The candidate with the smallest edit distance from word, ignoring case. Empty if there are none.
std::string nearest(std::string_view word, const std::vector<std::string>& candidates);

// Like nearest(), but only if the word could be a typo of the candidate: one or two edits away.
std::optional<std::string> likely_intended(std::string_view word,
                                           const std::vector<std::string>& candidates);

// The number in the line "KEY NUMBER" or "KEY NUMBER kB" of a kernel's file.
std::optional<uint64_t> number_after(std::string_view text, std::string_view key);

// All of text as a finite number, such as 2.5 or 1e6; nothing if it is not one.
std::optional<double> parse_double(std::string_view text);

// All of text as an integer; nothing if it is not one or does not fit.
template <typename Integer>
std::optional<Integer> parse_integer(std::string_view text, int base = 10) {
  Integer value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, base);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return value;
}

}  // namespace pmuscope
