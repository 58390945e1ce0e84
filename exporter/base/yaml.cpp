#include "base/yaml.h"

#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/mark.h>
#include <yaml-cpp/parser.h>

#include <sstream>

namespace pmuscope {
namespace {

// Notes where a document's first value is. YAML::LoadAll would do, but never returns on ",".
struct FirstValue : YAML::EventHandler {
  using Mark = YAML::Mark;
  using Text = const std::string&;
  using Style = YAML::EmitterStyle::value;

  void note(const Mark& at) { line = line.value_or(at.line + 1); }
  void OnScalar(const Mark& at, Text, YAML::anchor_t, Text) override { note(at); }
  void OnSequenceStart(const Mark& at, Text, YAML::anchor_t, Style) override { note(at); }
  void OnMapStart(const Mark& at, Text, YAML::anchor_t, Style) override { note(at); }
  void OnDocumentStart(const Mark& at) override { start_line = at.line + 1; }
  void OnDocumentEnd() override {}
  void OnNull(const Mark&, YAML::anchor_t) override {}
  void OnAlias(const Mark&, YAML::anchor_t) override {}
  void OnSequenceEnd() override {}
  void OnMapEnd() override {}

  std::optional<int> line;
  int start_line = 1;
};

}  // namespace

std::string with_line_feeds(std::string yaml) {
  if (yaml.find('\0') != std::string::npos) return yaml;  // in UTF-16 a byte is not a character
  for (size_t at = 0; at < yaml.size(); ++at) {
    if (yaml[at] == '\r' && yaml[at + 1] != '\n') yaml[at] = '\n';
  }
  return yaml;
}

std::optional<int> line_of_excess(const std::string& yaml) {
  std::istringstream stream(yaml);
  YAML::Parser parser(stream);
  FirstValue first;
  FirstValue rest;
  if (!parser.HandleNextDocument(first) || !parser.HandleNextDocument(rest)) return std::nullopt;
  return parser.HandleNextDocument(rest) ? rest.line.value_or(rest.start_line) : rest.line;
}

}  // namespace pmuscope
