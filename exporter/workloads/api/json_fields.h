#pragma once

#include <nlohmann/json.hpp>
#include <set>
#include <string>
#include <string_view>

// Reads a server's JSON, in which any member may be missing or of another type.
namespace pmuscope {

using Json = nlohmann::json;

constexpr int kMaxJsonDepth = 100;
constexpr size_t kMaxFieldBytes = 512;

// Keeps only the members with these keys, at any depth. What is not JSON gives a value that has no
// members. Throws Error if it nests too deep.
Json parse_fields(std::string_view text, const std::set<std::string>& wanted);

// Null if there is no such member.
const Json& member(const Json& object, std::string_view key);

// Empty if the value is not a string.
std::string whole_text(const Json& value);

// The member's text, cut to the limit and fit for a label.
std::string text_at(const Json& object, std::string_view key);

}  // namespace pmuscope
