#include "base/yaml.h"

#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/mark.h>
#include <yaml-cpp/parser.h>

#include <optional>
#include <sstream>

namespace pmuscope {
namespace {

// Notes where a document's first value is. YAML::LoadAll would do, but never returns on ",".
struct FirstValue : YAML::EventHandler {
  using Mark = YAML::Mark;
  using Text = const std::string&;
  using Style = YAML::EmitterStyle::value;

  void note(const Mark& at) { mark = mark.value_or(at); }
  void OnScalar(const Mark& at, Text, YAML::anchor_t, Text) override { note(at); }
  void OnSequenceStart(const Mark& at, Text, YAML::anchor_t, Style) override { note(at); }
  void OnMapStart(const Mark& at, Text, YAML::anchor_t, Style) override { note(at); }
  void OnDocumentStart(const Mark& at) override { start = at; }
  void OnDocumentEnd() override {}
  void OnNull(const Mark&, YAML::anchor_t) override {}
  void OnAlias(const Mark&, YAML::anchor_t) override {}
  void OnSequenceEnd() override {}
  void OnMapEnd() override {}

  std::optional<Mark> mark;
  Mark start;
};

// YAML also ends a line at a lone CR. yaml-cpp does not, so a comment would swallow what follows.
std::string with_line_feeds(std::string yaml) {
  if (yaml.find('\0') != std::string::npos) return yaml;  // in UTF-16 a byte is not a character
  for (size_t at = 0; at < yaml.size(); ++at) {
    if (yaml[at] == '\r' && yaml[at + 1] != '\n') yaml[at] = '\n';
  }
  return yaml;
}

// Where something follows the first document, which YAML::Load would pass over in silence.
std::optional<YAML::Mark> find_excess(const std::string& yaml) {
  std::istringstream stream(yaml);
  YAML::Parser parser(stream);
  FirstValue first;
  FirstValue rest;
  if (!parser.HandleNextDocument(first) || !parser.HandleNextDocument(rest)) return std::nullopt;
  return parser.HandleNextDocument(rest) ? rest.mark.value_or(rest.start) : rest.mark;
}

}  // namespace

YAML::Node load_yaml(const std::string& text) {
  const std::string yaml = with_line_feeds(text);
  if (const auto mark = find_excess(yaml)) {
    throw ExcessYaml(*mark, "more follows the first YAML document; make the file one mapping");
  }
  return YAML::Load(yaml);
}

}  // namespace pmuscope
