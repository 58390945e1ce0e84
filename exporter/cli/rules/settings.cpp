#include "cli/rules/settings.h"

#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "base/duration.h"
#include "base/file.h"
#include "base/pattern.h"
#include "base/setting.h"
#include "base/text.h"
#include "cli/rules/chart_files.h"

namespace pmuscope {
namespace {

constexpr size_t kMaxValuesBytes = 1 << 20;

using Names = std::vector<std::string>;

// `form` is a setting's entry in settings.json.
std::string matching(const std::string& text, const Setting& value, const YAML::Node& form) {
  if (text.find('\0') != text.npos || !Pattern(form["pattern"].Scalar()).found_in(text)) {
    value.refuse("expected " + form["expected"].Scalar());
  }
  return text;
}

std::string within_bounds(double number, const Setting& value, const YAML::Node& form) {
  if (number < form["least"].as<double>() || number > form["most"].as<double>()) {
    value.refuse("expected " + form["expected"].Scalar());
  }
  return fmt::format("{}", number);
}

std::string placeholder_text(const Setting& value, const YAML::Node& form) {
  const std::string kind = form["kind"].Scalar();
  if (kind == "matchers") {
    std::string text;
    for (const Setting& item : value.list()) text += matching(item.text(), item, form) + ", ";
    return text;
  }
  std::string text = matching(value.text(), value, form);
  if (kind == "text") return text;
  if (kind == "window") return within_bounds(to_seconds(parse_duration(text)) / 60, value, form);
  return within_bounds(parse_double(text).value_or(-1), value, form);
}

Names keys_of(const YAML::Node& mapping) {
  Names keys;
  for (const auto& entry : mapping) keys.push_back(entry.first.Scalar());
  return keys;
}

AlertLabels read_labels(const Setting& labels, const Names& reserved) {
  AlertLabels values;
  const Pattern is_name("^[a-zA-Z_][a-zA-Z0-9_]*$");
  for (const auto& [name, value] : labels.section()) {
    if (!is_name.found_in(name)) value.refuse("a label's name has only letters, digits and _");
    if (std::ranges::count(reserved, name) > 0) {
      value.refuse("the rules tell alerts apart by this label; choose another name");
    }
    values[name] = value.text();
  }
  return values;
}

std::set<std::string> read_disabled(const Setting& list, const Names& optional) {
  std::set<std::string> names;
  for (const Setting& item : list.list()) {
    if (std::ranges::count(optional, item.text()) == 0) {
      item.refuse(fmt::format("\"{}\" is not an alert or an optional group; the nearest is {}",
                              item.text(), nearest(item.text().substr(0, 100), optional)));
    }
    names.insert(item.text());
  }
  return names;
}

}  // namespace

RuleSettings read_rule_settings(const std::string& path) {
  const YAML::Node known = YAML::Load(std::string(chart_files().at("settings.json")));
  RuleSettings settings;
  for (const auto& entry : known["defaults"]) {
    settings.texts[entry.first.Scalar()] = entry.second.Scalar();
  }
  if (path.empty()) return settings;

  // The file may hold all of the chart's values, so other top-level keys are allowed.
  const Setting file = Setting::parse(path, read_user_file(path, kMaxValuesBytes));
  const Setting::Section top = file.section();
  if (!top.contains("rules")) file.refuse("there is no key \"rules\"; put the settings under it");
  const Setting::Section keys = top.at("rules").section(
      {"thresholds", "windows", "selectors", "runbookUrl", "disabled", "labels", "alertLabels"});
  for (const auto& [key, setting] : keys) {
    const YAML::Node forms = known["forms"][key];
    if (key == "runbookUrl") {
      settings.texts[key] = placeholder_text(setting, forms);
    } else if (forms) {
      for (const auto& [name, value] : setting.section(keys_of(forms))) {
        settings.texts[fmt::format("{}.{}", key, name)] = placeholder_text(value, forms[name]);
      }
    }
  }
  if (const Setting* disabled = find_setting(keys, "disabled")) {
    settings.disabled = read_disabled(*disabled, known["optional"].as<Names>());
  }
  auto reserved = known["reservedLabels"].as<Names>();
  reserved.push_back(settings.texts.at("selectors.clusterLabel"));
  if (const Setting* labels = find_setting(keys, "labels")) {
    settings.labels = read_labels(*labels, reserved);
  }
  if (const Setting* by_alert = find_setting(keys, "alertLabels")) {
    for (const auto& [alert, labels] : by_alert->section(known["alerts"].as<Names>())) {
      settings.labels_by_alert[alert] = read_labels(labels, reserved);
    }
  }
  return settings;
}

}  // namespace pmuscope
