#include "base/yaml.h"

#include <gmock/gmock.h>

namespace pmuscope {
namespace {

std::string repeated(const std::string& text, size_t count) {
  std::string all;
  while (count-- > 0) all += text;
  return all;
}

TEST(Yaml, RefusesWhatWouldTakeMuchMemoryOrTime) {
  for (const auto& [yaml, limit] : std::vector<std::pair<std::string, std::string>>{
           {'[' + repeated(",", 1'000'000) + ']', "punctuation"},
           {repeated("[", 1'000'000), "punctuation"},
           {'[' + repeated("''", 500'000), "punctuation"},
           {repeated("-\n", 50'000), "values"},
           {"{}\n---\n" + repeated("-\n", 50'000), "values"},
           {"- &a [" + repeated("b,", 300) + "]\n" + repeated("- *a\n", 300), "values"},
           {"- &a " + repeated("b", 100'000) + '\n' + repeated("- *a\n", 300), "MiB of text"},
           {"%TAG ! " + repeated("b", 100'000) + "\n---\n" + repeated("- !a b\n", 300),
            "MiB of text"}}) {
    const std::string& text = yaml;
    EXPECT_THAT([&] { load_yaml(text); },
                testing::ThrowsMessage<ExcessYaml>(testing::HasSubstr(limit)))
        << text.substr(0, 20);
  }
}

TEST(Yaml, TakesAMebibyteOfUsersAndAliases) {
  std::string yaml = "first: &hash $2y$\nsecond: *hash\n";
  size_t users = 2;
  while (yaml.size() < 1 << 20) yaml += std::to_string(++users) + ": " + repeated("h", 60) + '\n';
  const YAML::Node root = load_yaml(yaml);
  EXPECT_EQ(root.size(), users);
  EXPECT_EQ(root["second"].Scalar(), "$2y$");
}

}  // namespace
}  // namespace pmuscope
