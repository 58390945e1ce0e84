#include "base/pattern.h"

#include <gmock/gmock.h>

#include "base/error.h"

namespace pmuscope::test {
namespace {

using testing::ElementsAre;

TEST(Pattern, IsSearchedForAnywhereInTheText) {
  for (const auto& [regex, found, not_found] : {
           std::tuple{"/[0-9a-f]{3,255}$", "/12f", "/1f"},
           {"^(/[a-z]{1,20}){2,8}$", "/a/b", "/a"},
           {R"(^/user\.slice/)", "/user.slice/a", "/user-slice/a"},
           {R"(\bpod\b)", "/a-pod", "/apod"},
           {R"([\\]x2d\d)", R"(a\x2d1)", "a-1"},
           {"^/[[:digit:]]{0,2}$", "/12", "/123"},
           {"^[]{,}*?]+$", "]{,}?", "a"},
           {"(?i)^java$", "Java", "javac"},
       }) {
    const Pattern pattern(regex);
    EXPECT_TRUE(pattern.found_in(found)) << regex;
    EXPECT_FALSE(pattern.found_in(not_found)) << regex;
  }
  EXPECT_TRUE(Pattern("a|ab").matches_all_of("ab"));
  EXPECT_FALSE(Pattern("a|ab").matches_all_of("abc"));
}

// Otherwise a tenant could escape a filter through its cgroup's name.
TEST(Pattern, ReadsTheTextAsBytesAndAsOneLine) {
  const Pattern pattern("^/a.[^/]b$");
  for (const char byte : {'\xff', '\n', '\0'}) {
    EXPECT_TRUE(pattern.found_in("/a" + std::string(2, byte) + 'b')) << int{byte};
  }
  EXPECT_FALSE(Pattern("^b").found_in("a\nb"));
  EXPECT_FALSE(Pattern("a$").found_in("a\n"));
}

TEST(Pattern, FindsAlternativesThatAreNotAscii) {
  for (const char* regex : {"été|étoile", "^(?:été|étoile)", "(été|étoile)s?"}) {
    EXPECT_TRUE(Pattern(regex).found_in("étoile")) << regex;
    EXPECT_FALSE(Pattern(regex).found_in("étage")) << regex;
  }
}

TEST(Pattern, CapturesFromTheLongestMatch) {
  const Pattern pattern(R"(-Q (mail|mailer)(x)?(?:,(?<more>[\w-]+))?)",
                        Pattern::BracketEscapes::kAllowed);
  EXPECT_THAT(pattern.captures_in("w -Q mailer"), ElementsAre("-Q mailer", "mailer", "", ""));
  EXPECT_THAT(pattern.captures_in("-Q mail,a-b"), ElementsAre("-Q mail,a-b", "mail", "", "a-b"));
  EXPECT_THAT(pattern.captures_in("-Q"), ElementsAre());
  EXPECT_EQ(pattern.group_index("more"), 3U);
  EXPECT_EQ(pattern.group_index("3"), 3U);
  EXPECT_EQ(pattern.group_index("4"), std::nullopt);
}

TEST(Pattern, ABadOneIsRefusedWithItsCause) {
  std::string large;
  for (int i = 0; i < 400; ++i) large += "(ab){999}";
  for (const auto& [regex, cause] : std::vector<std::pair<std::string, std::string>>{
           {R"(^/(.+)/\1$)", "back-reference"},
           {R"(\<pod\>)", R"(write \b)"},
           {R"(getty\x2d)", R"(write \\x)"},
           {R"([a-z\-]+)", "escape between brackets"},
           {"[[.-.]]", "write the character alone"},
           {"a{,2}", "like {3} or {0,3}"},
           {"a{02}", "like {3} or {0,3}"},
           {"a.*?b", "lazy"},
           {"*.scope", "nothing before it"},
           {"a\\", "ends with a backslash"},
           {"(?P<x>a)(?P<x>b)", "same name"},
           {"(?<=a)b", "look-around"},
           {"a{2}{3}", "repeats a repetition"},
           {"(a?){8000}", "over 1000"},
           {"((a{1,255}){1,255}){1,255}", "over 1000"},
           {large, "more than 1 MiB"},
           {std::string(4097, 'a'), "over 4096 bytes"},
       }) {
    const std::string& text = regex;
    EXPECT_THAT([&] { Pattern{text}; },
                testing::ThrowsMessage<UsageError>(testing::HasSubstr(cause)))
        << regex;
  }
}

}  // namespace
}  // namespace pmuscope::test
