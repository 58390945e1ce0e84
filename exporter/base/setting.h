#pragma once

#include <yaml-cpp/yaml.h>

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace pmuscope {

// A value in a user's YAML file, which knows its key and line. Each method throws UsageError,
// with "FILE:LINE: KEY: ", if the value is not of the kind asked for.
class Setting {
 public:
  using Section = std::map<std::string, Setting>;

  static Setting parse(const std::string& file, const std::string& text);

  // Reads a mapping. The second form refuses other keys. A missing value is an empty mapping.
  Section section() const;
  Section section(const std::vector<std::string>& keys) const;

  std::vector<Setting> list() const;
  std::string text() const;  // empty if there is no value
  bool flag() const;
  std::string path() const;  // a relative one starts from the file's directory

  template <typename Value>
  Value choice(const std::map<std::string, Value>& choices) const {
    if (const auto found = choices.find(text()); found != choices.end()) return found->second;
    std::string names;
    for (const auto& [name, value] : choices) names += (names.empty() ? "" : ", ") + name;
    refuse('"' + text() + "\" is not supported; use one of " + names);
  }

  [[noreturn]] void refuse(std::string_view problem) const;

 private:
  Setting(std::string file, int line, std::string key, const YAML::Node& value)
      : file_(std::move(file)), line_(line), key_(std::move(key)), value_(value) {}

  std::string file_;
  int line_;
  std::string key_;
  YAML::Node value_;
};

// Null if the section lacks the key.
const Setting* find_setting(const Setting::Section& section, const std::string& key);

}  // namespace pmuscope
