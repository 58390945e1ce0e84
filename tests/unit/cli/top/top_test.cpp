#include <gmock/gmock.h>

#include <algorithm>
#include <set>

#include "base/duration.h"
#include "cli/top/table.h"
#include "events/plan/builtin_events.h"

namespace pmuscope::test {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;

Plan top_plan() {
  return {.events = {{.stem = "cpu_seconds", .builtin = builtin_with_stem("cpu_seconds")},
                     {.stem = "context_switches"},
                     {.stem = "cycles", .group = 0, .origins = {{"cpu_core"}}},
                     {.stem = "instructions", .group = 0, .origins = {{"cpu_core"}}}},
          .groups = {"cycles"}};
}

Totals work(double seconds, double switches, std::optional<double> cycles = {},
            std::optional<double> instructions = {}) {
  return {{seconds * 1e9, switches, cycles, instructions}};
}

CgroupTotals cgroup_of(const std::string& path, const Totals& totals,
                       std::vector<ProcessTotals> processes = {}, const CgroupNames& names = {}) {
  return {path, std::make_shared<CgroupNames>(names), false, totals, std::move(processes)};
}

// Two reports, two seconds apart.
TopFrame frame_of(std::vector<CgroupTotals> before, std::vector<CgroupTotals> after,
                  const Plan& plan = top_plan(), double exact_seconds = 2) {
  return top_frame(plan,
                   {.snapshot = {.node = work(1, 10, 100, 100), .cgroups = std::move(before)}},
                   {.snapshot = {.node = work(4, 50, 300, 600), .cgroups = std::move(after)},
                    .exact_seconds = exact_seconds,
                    .time = Time(2s)});
}

std::optional<double> value_in(const TopRow& row, const std::string& column) {
  const auto found = std::ranges::find_if(
      top_columns(), [&](const Formula& each) { return each.top->name == column; });
  return row.values.at(found - top_columns().begin());
}

// What follows the numbers in each line below the node's.
std::vector<std::string> names_shown(const TopFrame& frame, const TopView& view,
                                     std::optional<size_t> width = {}) {
  const std::vector<TopLine> lines = top_lines(frame, view, width);
  std::vector<std::string> names;
  for (size_t i = 2; i < lines.size(); ++i)
    names.push_back(lines[i].text.substr(lines[0].text.find("CGROUP")));
  return names;
}

TEST(Top, ColumnsAreRatesOfWhatGrew) {
  const TopRow node = frame_of({}, {}).node;
  EXPECT_EQ(value_in(node, "cpu"), 150);
  EXPECT_EQ(value_in(node, "switches"), 20);
  EXPECT_EQ(value_in(node, "ipc"), 2.5);
  EXPECT_EQ(value_in(node, "dtlb"), std::nullopt);
}

TEST(Top, ARatioNeedsBothHalvesFromTheSameCores) {
  Plan hybrid = top_plan();
  hybrid.core_types = 2;
  EXPECT_EQ(value_in(frame_of({}, {}, hybrid).node, "ipc"), 2.5);
  hybrid.events[2].origins.push_back({"cpu_atom"});
  EXPECT_EQ(value_in(frame_of({}, {}, hybrid).node, "ipc"), std::nullopt);
}

TEST(Top, ShowsOnlyWhatRanAndCountsARestartedSeriesFromZero) {
  const TopFrame frame =
      frame_of({cgroup_of("/idle", work(5, 5)), cgroup_of("/again", work(9, 900))},
               {cgroup_of("/idle", work(5, 5)), cgroup_of("/again", work(1, 10))});
  ASSERT_EQ(frame.cgroups.size(), 1);
  EXPECT_EQ(value_in(frame.cgroups[0], "cpu"), 50);
  EXPECT_EQ(value_in(frame.cgroups[0], "switches"), 5);
}

TEST(Top, NamesTheMainCauseOfALongWait) {
  const auto neighbour = [](const char* name, double ns) {
    return WaitPart{WaitCause::kContention, "/n", std::make_shared<CgroupNames>(CgroupNames{name}),
                    ns, ns};
  };
  const auto waiting = [](const char* path, double seconds, std::vector<WaitPart> wait_parts) {
    CgroupTotals cgroup = cgroup_of(path, work(seconds, 0));
    cgroup.wait_parts = std::move(wait_parts);
    return cgroup;
  };
  const TopFrame frame = frame_of(
      {waiting("/a", 0, {{.cause = WaitCause::kSelf, .ns = 9e9}})},
      {waiting("/a", 3,
               {{.cause = WaitCause::kSelf, .ns = 9.1e9}, {.cause = WaitCause::kQuota, .ns = 1e9}}),
       waiting(
           "/b", 2,
           {{.cause = WaitCause::kSelf, .ns = 5e8}, neighbour("x", 3e8), neighbour("y\n", 4e8)}),
       waiting("/c", 1, {{.cause = WaitCause::kSelf, .ns = 1e6}})});
  EXPECT_THAT(names_shown(frame, {}), ElementsAre("/a  waits: quota", "/b  waits: by y?", "/c"));
}

TEST(Top, SaysWhenCountsWereEstimates) {
  EXPECT_THAT(frame_of({}, {}).summary, Not(HasSubstr("estimated")));
  EXPECT_THAT(frame_of({}, {}, top_plan(), 1).summary, HasSubstr("estimated"));
}

TEST(Top, KeysSortAndWhatHasNoValueComesLast) {
  const TopFrame frame = frame_of(
      {}, {cgroup_of("/slow", work(1, 0, 10, 5)),
           cgroup_of("/none", work(2, 0), {{"a", 1, work(0.5, 0)}, {"b", 2, work(1.5, 0)}}),
           cgroup_of("/fast", work(0.5, 0, 10, 30))});
  TopView view{.processes = 1};
  EXPECT_THAT(names_shown(frame, view), ElementsAre("/none", "  b", "/slow", "/fast"));
  view.press('p');
  view.press('i');
  EXPECT_THAT(names_shown(frame, view), ElementsAre("/fast", "/slow", "/none"));
  view.press('r');
  EXPECT_THAT(names_shown(frame, view), ElementsAre("/slow", "/fast", "/none"));
  view.press('c');
  view.step_sort_column(-1);
  EXPECT_EQ(view.sort_column, top_columns().size() - 1);
}

TEST(Top, NamesStayTextAndALongOneLosesItsBeginning) {
  const TopFrame frame =
      frame_of({}, {cgroup_of("/" + std::string(100, 'a') + "\x1b[2Jz", work(2, 0)),
                    cgroup_of("/pod1", work(1, 0), {},
                              {.pod_namespace = "shop", .pod = "web", .container = "app"})});
  EXPECT_THAT(names_shown(frame, {}), ElementsAre(EndsWith("a?[2Jz"), "/pod1 (shop/web/app)"));
  EXPECT_THAT(names_shown(frame, {}, 100),
              ElementsAre(testing::StartsWith("...a"), "shop/web/app"));
  EXPECT_EQ(top_lines(frame, {}, 100).at(2).text.size(), 100);
}

TEST(Top, EachColumnHasItsOwnKeyAndRoomForItsHeading) {
  std::set<std::string> keys = {"q", "r", "p"};
  for (const Formula& column : top_columns()) {
    EXPECT_TRUE(column.top->key.size() == 1 && keys.insert(column.top->key).second) << column.key;
    EXPECT_GT(column.top->width, column.top->heading.size()) << column.key;
    EXPECT_THAT(top_keys(), HasSubstr(column.top->key + " " + column.top->name));
  }
  EXPECT_EQ(top_columns().at(0).numerator, "cpu_seconds");
}

}  // namespace
}  // namespace pmuscope::test
