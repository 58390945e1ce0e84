#include "server/metrics/exposition.h"

#include <fcntl.h>
#include <gtest/gtest.h>

#include <fstream>

#include "base/file.h"
#include "events/plan/builtin/sources.h"
#include "support/host/child.h"
#include "support/product/scrape.h"

namespace pmuscope::test {
namespace {

constexpr const char* kGolden = TESTS_DIR "/golden.prom";

Plan sample_plan() {
  return {.events = {{"task-clock",
                      "cpu_seconds",
                      source_with_stem("cpu_seconds"),
                      {},
                      {},
                      {{"software", "task:sum_exec_runtime"}}},
                     {"context-switches",
                      "context_switches",
                      source_with_stem("context_switches"),
                      {},
                      {},
                      {{"software", "task:nvcsw+nivcsw"}}},
                     {"dtlb-walks", "dtlb_walks", nullptr, {0, 1}, 0, {{"cpu", "0x0e08+0x0e49"}}}},
          .missing = {{"LLC-loads", "llc_loads", "not_supported", ""}},
          .groups = {"0"},
          .cpu_model = "GenuineIntel-6-55"};
}

Report sample_report() {
  const auto named = [](const CgroupNames& names) { return std::make_shared<CgroupNames>(names); };
  const Totals measured{{1.5e9, 20, 3000}, {0.75e9}};
  const Totals unmeasured{{0.25e9, 4, std::nullopt}, {0}};
  const CgroupNames pod{"web",  "shop",    "web-7d9f-x2", "app", "1111-2222",
                        "cccc", "web:1.2", "7d9f",        "",    {{"label_team", "checkout"}}};
  return {
      .snapshot =
          {.node = {{2.25e9, 32, 3400}, {0.75e9}},
           .cgroups =
               {{"(other)", named({"(other)"}), false, unmeasured, {{"(other)", 0, unmeasured}}},
                {"/kubepods/pod1/cccc",
                 named(pod),
                 false,
                 measured,
                 {{"server", 42, measured}, {"java", 43, unmeasured, "shop.jar", "GC Thread"}},
                 {{.cause = WaitCause::kQuota, .ns = 2e9},
                  {WaitCause::kContention, "/kubepods/pod2/dddd", named({"batch", "jobs"}), 5e8},
                  {.cause = WaitCause::kContention, .by_cgroup = "(other)", .ns = 25e7}},
                 1700000000.25},
                {"/kubepods/pod1/cccc",
                 named({"cccc"}),
                 true,
                 unmeasured,
                 {{"server", 42, unmeasured}}},
                {"/a\\b.service",
                 named({.workload = "a\\b.service", .unit = "a\\b.service"}),
                 false,
                 unmeasured,
                 {{"q\"\n", 7, unmeasured}}}},
           .cgroup_overflows = 2,
           .process_overflows = 3},
      .cgroup_stats = {{"/kubepods/pod1/cccc", {8388608, 4194304, 2097152, 6291456, 65536, 7, 3}}},
      .huge_pages = HugePageHost{.enabled = {"madvise"},
                                 .shmem_enabled = {"never"},
                                 .defrag = "defer",
                                 .faults = 90,
                                 .fallbacks = 9,
                                 .limit_fallbacks = 2},
      .profile =
          ProfileTotals{.events = {{2, {{1, "f(\"x\")", "app", 2000}, {1, "(other)", "", 1000}}}},
                        .reader_is_up = true,
                        .read_samples = 12},
      .kernel_overflows = 1,
      .thread_overflows = 4,
      .missed_switches = 5,
      .overhead_seconds = 0.125,
      .exact_seconds = 60,
      .sampling_periods = {0, 0, 10007},
      .cpus = 8,
      .collect_duration = std::chrono::milliseconds(500)};
}

std::string exposition_of(const Report& report, size_t* largest_piece = nullptr) {
  std::string text;
  write_exposition({"1.2.3", "6.1.0", "v2"}, sample_plan(), report,
                   {0.5, 1024, 2048, 30, 1024, 1000}, [&](std::string_view piece) {
                     if (largest_piece) *largest_piece = std::max(*largest_piece, piece.size());
                     text += piece;
                     return true;
                   });
  return text;
}

Scrape scrape_of(const Plan& plan) {
  std::string text;
  write_exposition({}, plan, sample_report(), {}, [&](std::string_view piece) {
    text += piece;
    return true;
  });
  return Scrape(text);
}

void expect_promtool_accepts(const std::string& text) {
  const TempDir directory;
  const std::string file = directory.write("metrics", text);
  Child promtool({"promtool", "check", "metrics"},
                 [&] { ::dup2(::open(file.c_str(), O_RDONLY | O_CLOEXEC), STDIN_FILENO); });
  EXPECT_EQ(promtool.wait(), 0) << "is promtool on PATH? " << promtool.output();
}

// The golden file is the contract with users: a line may be added, but none changed.
TEST(Exposition, MatchesTheContract) {
  const std::string text = exposition_of(sample_report());
  if (std::getenv("PMUSCOPE_WRITE_GOLDEN") != nullptr) std::ofstream(kGolden) << text;
  EXPECT_EQ(text, read_user_file(kGolden, 1 << 20));
  expect_promtool_accepts(text);
}

TEST(Exposition, ALargeFamilyIsSentInSmallPiecesUnderOneHeader) {
  Report report = sample_report();
  const CgroupTotals model = report.snapshot.cgroups[1];
  for (int i = 0; i < 1000; ++i)
    report.snapshot.cgroups.emplace_back(model).path += std::to_string(i);
  size_t largest_piece = 0;
  const std::string text = exposition_of(report, &largest_piece);
  EXPECT_EQ(Scrape(text).count("pmuscope_cgroup_dtlb_walks_total"), 1001);
  EXPECT_LT(largest_piece, 64 << 10);
  expect_promtool_accepts(text);
}

TEST(Exposition, RotatedGroupsAreThoseOfTheFullestPmu) {
  Plan plan = sample_plan();
  plan.rotations = {{"cpu_atom", 3, 4}, {"cpu_core", 2, 4}};
  EXPECT_EQ(scrape_of(plan).sum("pmuscope_rotated_groups"), 3);
}

TEST(Exposition, AScaleAppliesAtEveryLevel) {
  Plan plan = sample_plan();
  plan.events[2].scale = 0.5;
  const Scrape scrape = scrape_of(plan);
  EXPECT_EQ(scrape.node("dtlb_walks"), 1700);
  EXPECT_EQ(scrape.sum("pmuscope_cgroup_dtlb_walks_total"), 1500);
  EXPECT_EQ(scrape.sum("pmuscope_process_dtlb_walks_total"), 1500);
}

TEST(Exposition, ANewFamilyGivesWayToAnEventWithItsStem) {
  Plan plan = sample_plan();
  plan.events[2].stem = "delayed_seconds";
  const Scrape scrape = scrape_of(plan);
  EXPECT_EQ(scrape.sum("pmuscope_cgroup_delayed_seconds_total"), 3000);
  EXPECT_EQ(scrape.count("pmuscope_cgroup_delayed_seconds_total"), 1);
}

TEST(Exposition, StopsWhenTheClientHasGone) {
  int pieces = 0;
  write_exposition({}, sample_plan(), sample_report(), {},
                   [&](std::string_view) { return ++pieces < 2; });
  EXPECT_EQ(pieces, 2);
}

}  // namespace
}  // namespace pmuscope::test
