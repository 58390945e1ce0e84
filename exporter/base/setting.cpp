#include "base/setting.h"

#include <fmt/core.h>
#include <yaml-cpp/depthguard.h>

#include <algorithm>
#include <filesystem>

#include "base/error.h"
#include "base/text.h"
#include "base/yaml.h"

namespace pmuscope {

Setting Setting::parse(const std::string& file, const std::string& text) {
  const auto at = [&](int line) { return Setting(file, line, "", YAML::Node()); };
  try {
    return {file, 1, "", load_yaml(text)};
  } catch (const ExcessYaml& error) {
    at(error.mark.line + 1).refuse(error.msg);
  } catch (const YAML::DeepRecursion& error) {
    at(error.mark.line + 1).refuse("nested too deeply; the format has only a few levels");
  } catch (const YAML::Exception& error) {
    at(error.mark.line + 1)
        .refuse("not valid YAML: " + error.msg +
                "; check this line, and that it has plain spaces, not tabs");
  }
}

Setting::Section Setting::section() const {
  if (!value_.IsMap() && !value_.IsNull()) refuse("expected indented lines of \"key: value\"");
  Section entries;
  for (const auto& entry : value_) {
    const std::string key = entry.first.Scalar();
    const Setting setting(file_, entry.first.Mark().line + 1, key, entry.second);
    if (!entries.emplace(key, setting).second) setting.refuse("given twice; keep one");
  }
  return entries;
}

Setting::Section Setting::section(const std::vector<std::string>& keys) const {
  Section entries = section();
  for (const auto& [key, setting] : entries) {
    if (std::ranges::find(keys, key) == keys.end()) {
      setting.refuse(fmt::format("not a supported key {}; the nearest is {}",
                                 key_.empty() ? "at the top level" : "of " + key_,
                                 nearest(key.substr(0, 100), keys)));
    }
  }
  return entries;
}

std::vector<Setting> Setting::list() const {
  if (!value_.IsSequence() && !value_.IsNull()) refuse("expected a list, as in [a, b]");
  std::vector<Setting> items;
  for (const auto& item : value_) items.push_back({file_, item.Mark().line + 1, key_, item});
  return items;
}

std::string Setting::text() const {
  if (!value_.IsScalar() && !value_.IsNull()) refuse("expected one value, not a list or mapping");
  return value_.Scalar();
}

bool Setting::flag() const {
  bool value = false;
  if (!YAML::convert<bool>::decode(value_, value)) refuse("expected true or false");
  return value;
}

std::string Setting::path() const { return std::filesystem::path(file_).parent_path() / text(); }

void Setting::refuse(std::string_view problem) const {
  const std::string key = key_.empty() ? "" : key_.substr(0, 100) + ": ";
  throw UsageError(printable(fmt::format("{}:{}: {}{}", file_, line_, key, problem)));
}

const Setting* find_setting(const Setting::Section& section, const std::string& key) {
  const auto found = section.find(key);
  return found == section.end() ? nullptr : &found->second;
}

}  // namespace pmuscope
