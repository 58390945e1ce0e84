// The main function of every test program. In CI, a test may skip only if one of the patterns in
// PMUSCOPE_MAY_SKIP matches its name, so that a test which never runs cannot go unnoticed.

#include <fnmatch.h>
#include <gmock/gmock.h>

#include <cstdlib>
#include <iostream>

#include "base/text.h"

namespace {

bool may_skip(const std::string& name) {
  const char* patterns = std::getenv("PMUSCOPE_MAY_SKIP");
  return std::ranges::any_of(pmuscope::split(patterns != nullptr ? patterns : "", ':'),
                             [&](std::string_view pattern) {
                               return ::fnmatch(std::string(pattern).c_str(), name.c_str(), 0) == 0;
                             });
}

struct SkipListener : testing::EmptyTestEventListener {
  void OnTestEnd(const testing::TestInfo& test) override {
    const std::string name = std::string(test.test_suite_name()) + "." + test.name();
    if (!test.result()->Skipped()) return;
    std::cout << "[  SKIPPED ] " << name << "\n";
    if (!may_skip(name)) unexpected.push_back(name);
  }

  std::vector<std::string> unexpected;
};

}  // namespace

int main(int argc, char** argv) {
  testing::InitGoogleMock(&argc, argv);
  auto* skips = new SkipListener;  // GoogleTest owns it
  testing::UnitTest::GetInstance()->listeners().Append(skips);
  const int status = RUN_ALL_TESTS();
  const char* ci = std::getenv("CI");
  if (ci == nullptr || *ci == '\0' || skips->unexpected.empty()) return status;
  for (const std::string& name : skips->unexpected) {
    std::cout << "[  FAILED  ] " << name << ": its suite does not expect it to skip\n";
  }
  return 1;
}
