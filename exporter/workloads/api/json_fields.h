#pragma once

#include <nlohmann/json.hpp>
#include <set>
#include <string>
#include <string_view>

// Reads a server's JSON, in which any member may be missing or of another type.
namespace pmuscope {

using Json = nlohmann::json;

constexpr int kMaxJsonDepth = 100;      // far deeper than a pod, and shallow enough for the stack
constexpr size_t kMaxFieldBytes = 512;  // tenants write these fields, and they become labels

// Keeps only the members with these keys, at any depth. Text that is not JSON gives a value with no
// members. Throws Error if the JSON nests too deep.
Json parse_fields(std::string_view text, const std::set<std::string>& wanted);

// Null if there is no such member.
const Json& member(const Json& object, std::string_view key);

// Empty if the value is not a string.
std::string whole_text(const Json& value);

// The member's string as valid UTF-8, cut to kMaxFieldBytes.
std::string text_at(const Json& object, std::string_view key);

// The `message` member of an error response, or else the start of its body.
std::string error_message_in(std::string_view body);

}  // namespace pmuscope
