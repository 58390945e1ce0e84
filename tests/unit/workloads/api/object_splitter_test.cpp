#include "workloads/api/object_splitter.h"

#include <gmock/gmock.h>

#include "base/error.h"

namespace pmuscope::test {
namespace {

TEST(ObjectSplitter, FindsObjectsHoweverTheyAreCutAndSkipsAHugeOne) {
  std::vector<std::string> objects;
  ObjectSplitter splitter([&](std::string_view object) { objects.emplace_back(object); });
  const std::string awkward = R"({"a":"}\"\\","b":{}})";
  for (const char c : "[" + awkward + ",\n") splitter.add({&c, 1});
  splitter.add(R"({"a":")" + std::string(ObjectSplitter::kMaxObjectBytes, 'x') + R"("}{}])");
  EXPECT_THAT(objects, testing::ElementsAre(awkward, "{}"));
  EXPECT_EQ(splitter.skipped_count(), 1U);
  EXPECT_THROW(splitter.add("<html>"), Error);
}

}  // namespace
}  // namespace pmuscope::test
