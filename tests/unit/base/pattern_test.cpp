#include <gmock/gmock.h>

#include "base/error.h"
#include "base/pattern.h"

namespace pmuscope::test {
namespace {

TEST(Pattern, RefusesOneThatIsCostlyToCompile) {
  for (const std::string& text : {std::string("((a{1,255}){1,255}){1,255}"),
                                  "a" + std::string(40, '+'), std::string("(a?){8000}")}) {
    EXPECT_THAT([&] { Pattern{text}; },
                testing::ThrowsMessage<UsageError>(testing::HasSubstr("more than 64 MiB or 1 s")))
        << text;
  }
}

TEST(Pattern, KeepsTheMeaningOfPosixAndGnuSyntax) {
  for (const auto& [text, found, not_found] : {std::tuple{"/[0-9a-f]{3,255}$", "/12f", "/1f"},
                                               {"^(/[a-z]{1,20}){2,8}$", "/a/b", "/a"},
                                               {"^/(.+)/\\1$", "/a/a", "/a/b"},
                                               {"\\<pod\\>", "/a-pod", "/apod"},
                                               {"[\\x]2d", "\\2d", "-2d"},
                                               {"^/[[:digit:]]{,2}$", "/12", "/123"}}) {
    const Pattern pattern(text);
    EXPECT_TRUE(pattern.found_in(found)) << text;
    EXPECT_FALSE(pattern.found_in(not_found)) << text;
  }
}

}  // namespace
}  // namespace pmuscope::test
