#include "base/text.h"

#include <utf8.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <numeric>

namespace pmuscope {
namespace {

size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 1; j < row.size(); ++j) {
      const size_t replaced = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

bool is_terminal_control(char32_t c) {
  return c < 0x20 || (c >= 0x7f && c < 0xa0) || (c >= 0x2028 && c <= 0x202e) ||
         (c >= 0x2066 && c <= 0x2069);
}

}  // namespace

std::string valid_utf8(std::string_view text) {
  // The space keeps utfcpp 3 from throwing on a sequence that the end of the text cuts short.
  std::string valid = utf8::replace_invalid(std::string(text) + ' ');
  valid.pop_back();
  return valid;
}

std::string printable(std::string_view text) {
  std::u32string characters = utf8::utf8to32(valid_utf8(text));
  std::replace_if(characters.begin(), characters.end(), is_terminal_control, U'?');
  return utf8::utf32to8(characters);
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return lower;
}

std::string_view trimmed(std::string_view text, std::string_view margin) {
  text.remove_prefix(std::min(text.find_first_not_of(margin), text.size()));
  return text.substr(0, text.find_last_not_of(margin) + 1);
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (size_t start = 0; start < text.size();) {
    const size_t end = std::min(text.find(separator, start), text.size());
    if (end > start) parts.push_back(text.substr(start, end - start));
    start = end + 1;
  }
  return parts;
}

std::string_view take_word(std::string_view& text) {
  const std::string_view word = text.substr(0, text.find_first_of(" \t"));
  text.remove_prefix(std::min(text.find_first_not_of(" \t", word.size()), text.size()));
  return word;
}

bool is_one_of(std::string_view words, std::string_view word) {
  return std::ranges::count(split(words, ' '), word) > 0;
}

std::optional<uint64_t> number_after(std::string_view text, std::string_view key) {
  for (size_t at = 0; (at = text.find(key, at)) != text.npos; ++at) {
    const size_t end = at + key.size();
    const size_t number = text.find_first_not_of(" \t", end);
    if ((at > 0 && text[at - 1] != '\n') || number == end || number == text.npos) continue;
    return parse_integer<uint64_t>(text.substr(number, text.find_first_of(" \n", number) - number));
  }
  return std::nullopt;
}

std::optional<double> parse_double(std::string_view text) {
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size() || !std::isfinite(value))
    return std::nullopt;
  return value;
}

std::string nearest(std::string_view word, const std::vector<std::string>& candidates) {
  constexpr size_t kComparedBytes = 128;
  const std::string lower = lower_case(word.substr(0, kComparedBytes));
  std::string best;
  size_t best_distance = SIZE_MAX;
  for (const std::string& candidate : candidates) {
    const size_t distance = edit_distance(lower, lower_case(candidate));
    if (distance < best_distance) {
      best_distance = distance;
      best = candidate;
    }
  }
  return best;
}

std::optional<std::string> likely_intended(std::string_view word,
                                           const std::vector<std::string>& candidates) {
  const size_t most_edits = word.size() < 6 ? 1 : 2;
  std::string best = nearest(word, candidates);
  if (best.empty() || edit_distance(lower_case(word), lower_case(best)) > most_edits) {
    return std::nullopt;
  }
  return best;
}

}  // namespace pmuscope
