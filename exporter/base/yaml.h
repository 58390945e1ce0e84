#pragma once

#include <yaml-cpp/yaml.h>

#include <string>

namespace pmuscope {

// The file holds too much, or more than one document. Its `msg` names the cause and the remedy.
struct ExcessYaml : YAML::Exception {
  using YAML::Exception::Exception;
};

// The one document of a user's file. Throws ExcessYaml, or another YAML::Exception.
YAML::Node load_yaml(const std::string& text);

}  // namespace pmuscope
