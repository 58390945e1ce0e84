#include <gtest/gtest.h>

#include "recording_writer.h"

namespace pmuscope::test {
namespace {

TEST(MetricWriter, LeavesOutOnlyOptionalLabelsThatAreEmpty) {
  RecordingWriter out;
  out.single({.name = "m", .labels = {"a", "b"}, .optional_labels = {"c", "d"}}, 7,
             {"1", "", "", "4"});
  EXPECT_EQ(out.series.at("m a=1 b= d=4"), 7);
}

TEST(MetricWriter, RefusesASeriesWhoseLabelsDifferFromTheDeclaration) {
  const CgroupTotals cgroup{"/a", std::make_shared<CgroupNames>()};
  RecordingWriter out;
  out.begin({.name = "of_node", .labels = {"a"}});
  EXPECT_THROW(out.add({}, 1), std::logic_error);
  EXPECT_THROW(out.add({"1", "2"}, 1), std::logic_error);
  EXPECT_THROW(out.add(cgroup, {"1"}, 1), std::logic_error);
  out.begin({.name = "of_cgroup", .per_cgroup = true});
  EXPECT_THROW(out.add({}, 1), std::logic_error);
  EXPECT_TRUE(out.series.empty());
}

}  // namespace
}  // namespace pmuscope::test
