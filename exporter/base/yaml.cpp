#include "base/yaml.h"

#include <fmt/core.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/mark.h>
#include <yaml-cpp/parser.h>

#include <map>
#include <optional>
#include <sstream>
#include <vector>

namespace pmuscope {
namespace {

// yaml-cpp uses about 500 bytes of memory for a value and 300 for a punctuation mark, and may scan
// a whole line before it reports a value. These limits bound that memory, and still allow a file
// with 1 MiB of users or certificates.
constexpr size_t kMaxYamlPunctuation = 120'000;
constexpr size_t kMaxYamlValues = 40'000;
constexpr size_t kMaxYamlTextBytes = 4 << 20;

void limit_punctuation(const std::string& yaml) {
  constexpr std::string_view kIndicators = "-?:,[]{}&*!|>'\"%";
  YAML::Mark mark;
  size_t count = 0;
  for (const char c : yaml) {
    if (c == '\n') ++mark.line;
    if (kIndicators.find(c) != kIndicators.npos && ++count > kMaxYamlPunctuation) {
      throw ExcessYaml(mark, fmt::format("over the limit of {} punctuation marks; check that it is "
                                         "the right file",
                                         kMaxYamlPunctuation));
    }
  }
}

// Measures a document without building it, and records where its first value is. An alias counts as
// the whole value that it refers to, since code that reads the document visits that value again.
class YamlSurvey : public YAML::EventHandler {
 public:
  using Mark = YAML::Mark;
  using Text = const std::string&;
  using Anchor = YAML::anchor_t;
  using Style = YAML::EmitterStyle::value;

  void OnDocumentStart(const Mark& at) override { start = at; }
  void OnDocumentEnd() override {}
  void OnNull(const Mark& at, Anchor) override { add(at, {.values = 1}); }
  void OnAlias(const Mark& at, Anchor anchor) override {
    add(at, anchored_.try_emplace(anchor, Size{.values = 1}).first->second);
  }
  void OnScalar(const Mark& at, Text tag, Anchor anchor, Text value) override {
    open(at, anchor, tag.size() + value.size());
    close();
  }
  void OnSequenceStart(const Mark& at, Text tag, Anchor anchor, Style) override {
    open(at, anchor, tag.size());
  }
  void OnMapStart(const Mark& at, Text tag, Anchor anchor, Style) override {
    open(at, anchor, tag.size());
  }
  void OnSequenceEnd() override { close(); }
  void OnMapEnd() override { close(); }

  Mark start;
  std::optional<Mark> first_value;

 private:
  struct Size {
    size_t values = 0;
    size_t bytes = 0;
  };

  void open(const Mark& at, Anchor anchor, size_t bytes) {
    first_value = first_value.value_or(at);
    open_.emplace_back(anchor, total_);
    add(at, {.values = 1, .bytes = bytes});
  }

  void close() {
    const auto [anchor, before] = open_.back();
    open_.pop_back();
    anchored_[anchor] = {total_.values - before.values, total_.bytes - before.bytes};
  }

  void add(const Mark& at, Size size) {
    total_.values += size.values;
    total_.bytes += size.bytes;
    if (total_.values <= kMaxYamlValues && total_.bytes <= kMaxYamlTextBytes) return;
    throw ExcessYaml(at, fmt::format("over the limit of {} values or {} MiB of text, with aliases "
                                     "written out; check that it is the right file",
                                     kMaxYamlValues, kMaxYamlTextBytes >> 20));
  }

  Size total_;
  std::vector<std::pair<Anchor, Size>> open_;  // each with the total before it
  std::map<Anchor, Size> anchored_;
};

// YAML also ends a line at a lone CR. yaml-cpp does not, so a comment would swallow what follows.
std::string with_line_feeds(std::string yaml) {
  if (yaml.find('\0') != std::string::npos) return yaml;  // in UTF-16 a byte is not a character
  for (size_t at = 0; at < yaml.size(); ++at) {
    if (yaml[at] == '\r' && yaml[at + 1] != '\n') yaml[at] = '\n';
  }
  return yaml;
}

// Returns the position of any content after the first document, which YAML::Load would silently
// ignore. YAML::LoadAll would find it, but loops for ever on ",". Throws if a document is over the
// limits.
std::optional<YAML::Mark> survey_documents(const std::string& yaml) {
  std::istringstream stream(yaml);
  YAML::Parser parser(stream);
  YamlSurvey first;
  YamlSurvey rest;
  if (!parser.HandleNextDocument(first) || !parser.HandleNextDocument(rest)) return std::nullopt;
  return parser.HandleNextDocument(rest) ? rest.first_value.value_or(rest.start) : rest.first_value;
}

}  // namespace

YAML::Node load_yaml(const std::string& text) {
  const std::string yaml = with_line_feeds(text);
  limit_punctuation(yaml);
  if (const auto mark = survey_documents(yaml)) {
    throw ExcessYaml(*mark, "more follows the first YAML document; make the file one mapping");
  }
  return YAML::Load(yaml);
}

}  // namespace pmuscope
