#include "workloads/api/json_fields.h"

#include <fmt/core.h>

#include "base/error.h"
#include "base/text.h"

namespace pmuscope {

Json parse_fields(std::string_view text, const std::set<std::string>& wanted) {
  const auto keep = [&](int depth, Json::parse_event_t event, const Json& value) {
    if (depth > kMaxJsonDepth) {
      throw Error(fmt::format("its answer nests deeper than {} levels", kMaxJsonDepth));
    }
    return event != Json::parse_event_t::key ||
           wanted.contains(value.get_ref<const std::string&>());
  };
  return Json::parse(text, keep, /*allow_exceptions=*/false);
}

const Json& member(const Json& object, std::string_view key) {
  static const Json null;
  const auto found = object.find(key);
  return found == object.end() ? null : *found;
}

std::string whole_text(const Json& value) {
  return value.is_string() ? value.get<std::string>() : std::string();
}

std::string text_at(const Json& object, std::string_view key) {
  return valid_utf8(whole_text(member(object, key)).substr(0, kMaxFieldBytes));
}

std::string error_message_in(std::string_view body) {
  constexpr size_t kMaxQuotedBytes = 100;  // a proxy may answer with a whole HTML page
  if (body.empty()) return "no reason given";
  const std::string message = text_at(parse_fields(body, {"message"}), "message");
  return message.empty() ? std::string(body.substr(0, kMaxQuotedBytes)) : message;
}

}  // namespace pmuscope
