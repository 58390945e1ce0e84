#include "cli/rules/render.h"

#include <yaml-cpp/yaml.h>

#include <string_view>

#include "base/text.h"
#include "cli/rules/chart_files.h"

namespace pmuscope {
namespace {

// A placeholder names one setting, or the sum of several windows.
std::string value_of(std::string_view placeholder, const RuleSettings& settings) {
  const auto names = split(placeholder, '+');
  if (names.size() == 1) return settings.texts.at(std::string(placeholder));
  int minutes = 0;
  for (const std::string_view name : names)
    minutes += std::stoi(settings.texts.at(std::string(name)));
  return std::to_string(minutes);
}

std::string filled(std::string_view text, const RuleSettings& settings) {
  std::string result;
  for (size_t open = 0; (open = text.find("<<")) != text.npos;) {
    const size_t close = text.find(">>", open);
    result += text.substr(0, open);
    result += value_of(text.substr(open + 2, close - open - 2), settings);
    text.remove_prefix(close + 2);
  }
  return result += text;
}

// Values are quoted, so that a label such as "1" stays text.
void emit_mapping(YAML::Emitter& out, const YAML::Node& mapping) {
  out << YAML::BeginMap;
  for (const auto& entry : mapping) {
    out << entry.first.Scalar();
    if (entry.second.IsMap()) {
      emit_mapping(out, entry.second);
    } else if (entry.second.IsSequence()) {
      out << YAML::BeginSeq;
      for (const YAML::Node& item : entry.second) emit_mapping(out, item);
      out << YAML::EndSeq;
    } else {
      out << (entry.first.Scalar() == "expr" ? YAML::Literal : YAML::DoubleQuoted)
          << entry.second.Scalar();
    }
  }
  out << YAML::EndMap;
}

void add_labels(YAML::Node rule, const std::string& alert, const RuleSettings& settings) {
  for (const auto& [name, value] : settings.labels) rule["labels"][name] = value;
  if (const auto own = settings.labels_by_alert.find(alert);
      own != settings.labels_by_alert.end()) {
    for (const auto& [name, value] : own->second) rule["labels"][name] = value;
  }
}

std::string rule_file(const std::string& text, const RuleSettings& settings) {
  YAML::Node groups(YAML::NodeType::Sequence);
  for (YAML::Node group : YAML::Load(text)["groups"]) {
    YAML::Node rules(YAML::NodeType::Sequence);
    for (const YAML::Node& rule : group["rules"]) {
      const auto alert = rule["alert"].as<std::string>("");
      if (settings.disabled.contains(alert)) continue;
      if (!alert.empty()) add_labels(rule, alert, settings);
      rules.push_back(rule);
    }
    group["rules"] = rules;
    if (rules.size() > 0 && !settings.disabled.contains(group["name"].Scalar())) {
      groups.push_back(group);
    }
  }
  YAML::Node file;
  file["groups"] = groups;
  YAML::Emitter out;
  emit_mapping(out, file);
  return std::string("# Written by pmuscope rules.\n") + out.c_str() + '\n';
}

}  // namespace

std::map<std::string, std::string> render_rule_files(const RuleSettings& settings) {
  constexpr std::string_view kSuffix = ".in";
  std::map<std::string, std::string> files;
  for (const auto& [path, text] : chart_files()) {
    if (!path.ends_with(kSuffix)) continue;
    const std::string whole = filled(text, settings);
    files[std::string(path.substr(0, path.size() - kSuffix.size()))] =
        path.starts_with("rules/") ? rule_file(whole, settings) : whole;
  }
  return files;
}

}  // namespace pmuscope
