#include "server/http/http.h"

#include <algorithm>
#include <cstdint>

#include "base/text.h"

namespace pmuscope {
namespace {

// A '%' without two hexadecimal digits stands for itself.
std::string percent_decoded(std::string_view text) {
  std::string decoded;
  while (!text.empty()) {
    const auto byte = text.size() >= 3 && text[0] == '%'
                          ? parse_integer<uint8_t>(text.substr(1, 2), 16)
                          : std::nullopt;
    decoded += byte ? static_cast<char>(*byte) : text[0];
    text.remove_prefix(byte ? 3 : 1);
  }
  return decoded;
}

// What is before and after the first separator.
std::pair<std::string_view, std::string_view> cut_at(std::string_view text, char separator) {
  const size_t at = text.find(separator);
  return {text.substr(0, at), at == text.npos ? std::string_view() : text.substr(at + 1)};
}

}  // namespace

std::string HttpRequest::header(const std::string& lower_case_name) const {
  const auto found = headers.find(lower_case_name);
  return found == headers.end() ? std::string() : found->second;
}

HttpRequest request_for(std::string_view target) {
  const auto [path, query] = cut_at(cut_at(target, '#').first, '?');
  HttpRequest request{.path = percent_decoded(path)};
  std::string spaced(query);
  std::ranges::replace(spaced, '+', ' ');
  for (const std::string_view parameter : split(spaced, '&')) {
    const auto [name, value] = cut_at(parameter, '=');
    request.query.emplace(percent_decoded(name), percent_decoded(value));
  }
  return request;
}

HttpResponse text_response(int status, std::string_view text) {
  return {.status = status,
          .content_type = "text/plain; charset=utf-8",
          .body = std::string(text) + '\n'};
}

}  // namespace pmuscope
