#include <gmock/gmock.h>

#include <random>

#include "base/error.h"
#include "base/file.h"
#include "base/text.h"
#include "cli/diff/diff_table.h"
#include "cli/stat/stat_table.h"
#include "saved.h"

namespace pmuscope {
namespace {

using testing::HasSubstr;

std::string format_1_text() { return read_user_file(TESTS_DIR "/data/format-1.json", 1 << 20); }

std::string refusal(const std::string& text) {
  try {
    result_from_text(text, "a.json");
  } catch (const UsageError& error) {
    return error.what();
  }
  return "accepted";
}

TEST(ResultJson, ReadsWhatTheFirstReleaseWrote) {
  const StatResult result = saved("format-1");
  EXPECT_EQ(result.cpu_model, "GenuineIntel-6-6A");
  EXPECT_EQ(result.runs, 3U);
  EXPECT_EQ(result.ops, 1000);
  EXPECT_NEAR(result.elapsed_seconds->value, 0.0667, 1e-4);
  EXPECT_NEAR(result.count("page_faults")->value, 437.67, 0.01);
  EXPECT_NEAR(*result.count("page_faults")->stddev, 1.53, 0.01);
  EXPECT_EQ(result.find("page_faults")->encoding, "software:generic:page-faults");
  EXPECT_EQ(result.find("cycles")->reason, "no_pmu");
  EXPECT_FALSE(result.count("cycles"));
}

TEST(ResultJson, WritesEveryLineThatTheFirstReleaseWrote) {
  const std::string again = result_to_json(saved("format-1"));
  const std::string original = format_1_text();
  for (std::string_view line : split(original, '\n')) {
    if (line.ends_with(',')) line.remove_suffix(1);
    EXPECT_THAT(again, HasSubstr(std::string(line)));
  }
}

TEST(ResultJson, ReadsAFileAsAnEditorSavesIt) {
  const StatResult result = result_from_text(
      "\xef\xbb\xbf\r\n{\"format_version\": 1,\r\n\r\n\"later\": [1],"
      "\"events\": {\"Page-Faults\": {\"value\": 7}, \"CPU-cycles\": {\"value\": 9}}}\r\n",
      "a.json");
  EXPECT_EQ(result.count("page_faults")->value, 7);
  EXPECT_EQ(result.count("cycles")->value, 9);
}

TEST(ResultJson, TellsACountOfZeroFromNoCount) {
  const StatResult result = written(R"("events": {
      "cpu_migrations": {"value": 0}, "itlb_walks": {"value": 0, "coverage": 1},
      "cycles": {"value": 0, "coverage": 0}, "llc_loads": {"value": 0},
      "branches": {"value": null}, "instructions": null})");
  for (const char* stem : {"cpu_migrations", "itlb_walks"}) EXPECT_TRUE(result.count(stem)) << stem;
  for (const char* stem : {"cycles", "llc_loads", "branches", "instructions"}) {
    EXPECT_TRUE(result.find(stem) && !result.count(stem)) << stem;
  }
}

TEST(ResultJson, SaysThatAFileIsCutShortWhereverItIsCut) {
  const std::string text = format_1_text();
  for (size_t size = 1; size < text.size() - 1; size += 7) {
    EXPECT_THAT(refusal(text.substr(0, size)), HasSubstr("a.json: the JSON is cut short")) << size;
  }
}

TEST(ResultJson, NamesWhatIsWrongWithAForeignFile) {
  const std::string start = R"({"format_version": 1, "events": )";
  std::string many_keys = "{";
  for (int i = 0; i < 40000; ++i) many_keys += '"' + std::to_string(i) + "\":1,";
  const std::vector<std::pair<std::string, std::string>> cases = {
      {" \n", "is empty"},
      {"\xff\xfe{", "UTF-16"},
      {"Some notes", "not JSON"},
      {"[1]", "no \"format_version\""},
      {R"({"format_version": 2, "events": {}})", "upgrade pmuscope"},
      {R"({"format_version": "1"})", "format_version must be a number"},
      {R"({"format_version": 1, "functions": []})", "`pmuscope hot`"},
      {start + "{}}", "\"events\" is empty"},
      {start + "[]}", "events must be an object"},
      {start + R"({"cycles": 5}})", "events.cycles must be an object"},
      {start + R"({"cycles": {"value": -1}}})", "events.cycles.value must be a number"},
      {start + R"({"cycles": {"value": 1e999}}})", "too large"},
      {start + R"({"cycles": {"value": 1, "coverage": 33}}})", "from 0 to 1"},
      {start + R"({"cycles": {}, "cycles": {}}})", "given twice"},
      {start + R"({"cycles": {}, "cpu-cycles": {}}})", "given twice"},
      {start + R"({"task-clock": {"value": 5}}})", "in seconds as cpu_seconds"},
      {start + R"({"cycles": {}}, "ops": 0})", "ops must be a number"},
      {start + R"({"\u001b[2J": 1}})", "events.?[2J must"},
      {std::string(100'000, '['), "nested deeper than 16"},
      {many_keys, "more than 65536 keys"},
  };
  for (const auto& [text, cause] : cases) EXPECT_THAT(refusal(text), HasSubstr(cause));
}

TEST(ResultJson, ReadsWhatItWritesOfAnyCommandAndKeepsTheOrderOfEvents) {
  StatResult result{.target = std::string(2 << 20, '\x01')};
  for (int i = 1300; i > 0; --i) {
    const std::string stem = "misses_" + std::to_string(i);
    result.events.push_back({.stem = stem, .name = stem, .count = Measure{1.0 * i, 1}});
  }
  const StatResult again = result_from_text(result_to_json(result), "a.json");
  ASSERT_EQ(again.events.size(), 1300U);
  for (size_t i = 0; i < 1300; ++i) EXPECT_EQ(again.events[i].count->value, 1300 - i);
}

TEST(ResultJson, ADamagedFileIsRefusedOrShownWithoutControlCharacters) {
  const std::string original = format_1_text();
  std::minstd_rand random(1);
  int shown = 0;
  for (int round = 0; round < 200; ++round) {
    std::string text = original;
    text.insert(random() % text.size(), round % 2 == 0 ? "\\u001b" : std::to_string(random()));
    if (refusal(text) != "accepted") continue;
    const StatResult result = result_from_text(text, "a.json");
    const std::string tables = format_stat_table(result) +
                               format_diff_table(compare_results({{"a", result}, {"b", result}}));
    EXPECT_EQ(tables.find('\x1b'), std::string::npos);
    ++shown;
  }
  EXPECT_GT(shown, 20);
}

}  // namespace
}  // namespace pmuscope
