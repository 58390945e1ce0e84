#include "server/metrics/exposition.h"

#include <fcntl.h>
#include <gmock/gmock.h>

#include <fstream>
#include <set>
#include <sstream>

#include "base/error.h"
#include "base/file.h"
#include "events/plan/builtin_events.h"
#include "support/host/child.h"
#include "support/product/scrape.h"

namespace pmuscope::test {
namespace {

constexpr const char* kGolden = TESTS_DIR "/golden.prom";

Plan sample_plan() {
  return {.events = {{"task-clock",
                      "cpu_seconds",
                      builtin_with_stem("cpu_seconds"),
                      {},
                      {},
                      {{"software", "task:sum_exec_runtime"}}},
                     {"context-switches",
                      "context_switches",
                      builtin_with_stem("context_switches"),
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
      .kernel_overflows = 1,
      .thread_overflows = 4,
      .missed_switches = 5,
      .overhead_seconds = 0.125,
      .exact_seconds = 60,
      .sampling_periods = {0, 0, 10007},
      .cpus = 8};
}

ProfileTotals sample_profile(const Report& /*report*/) {
  return {.events = {{2, {{1, "f(\"x\")", "app", 2000}, {1, "(other)", "", 1000}}}},
          .reader_is_up = true,
          .read_samples = 12};
}

// Writes the files that collectors read.
NodeFacts sample_node(const TempDir& root, const Plan& plan) {
  root.write("cgroup/kubepods/pod1/cccc/memory.stat",
             "anon 8388608\nanon_thp 4194304\nfile_thp 2097152\nshmem_thp 6291456\n"
             "pagetables 65536\nthp_fault_alloc 7\nthp_collapse_alloc 3\n");
  root.write("proc/vmstat",
             "thp_fault_alloc 90\nthp_fault_fallback 9\nthp_fault_fallback_charge 2\n");
  const std::string huge = "sys/kernel/mm/transparent_hugepage/";
  root.write(huge + "hpage_pmd_size", "2097152\n");
  root.write(huge + "enabled", "always [madvise] never\n");
  root.write(huge + "shmem_enabled", "always [never]\n");
  root.write(huge + "defrag", "always [defer] never\n");
  NodeFacts node{.plan = plan, .version = "1.2.3", .kernel = "6.1.0"};
  node.paths.procfs = root.path() + "/proc";
  node.paths.sysfs = root.path() + "/sys";
  node.hierarchy.memory_mount = root.path() + "/cgroup";
  return node;
}

void write_sample(const Plan& plan, const Report& report, const ScrapeSink& sink) {
  const TempDir root;
  MetricsRegistry metrics(
      sample_node(root, plan),
      all_collectors(sample_profile, [] { return OwnProcess{0.5, 1024, 2048, 30, 1024, 1000}; }),
      [&] { return std::make_shared<Report>(report); });
  Collection collection = *metrics.collect();
  collection.duration = std::chrono::milliseconds(500);
  metrics.write(collection, MetricsRegistry::Format::kText, sink);
}

std::string exposition_of(const Plan& plan, const Report& report, size_t* largest_piece = nullptr) {
  std::string text;
  write_sample(plan, report, [&](std::string_view piece) {
    if (largest_piece) *largest_piece = std::max(*largest_piece, piece.size());
    text += piece;
    return true;
  });
  return text;
}

Scrape scrape_of(const Plan& plan) { return Scrape(exposition_of(plan, sample_report())); }

void expect_promtool_accepts(const std::string& text) {
  const TempDir directory;
  const std::string file = directory.write("metrics", text);
  Child promtool({"promtool", "check", "metrics"},
                 [&] { ::dup2(::open(file.c_str(), O_RDONLY | O_CLOEXEC), STDIN_FILENO); });
  EXPECT_EQ(promtool.wait(), 0) << "is promtool on PATH? " << promtool.output();
}

// The golden file is the contract with users: a line may be added, but none changed.
TEST(Exposition, MatchesTheContract) {
  const std::string text = exposition_of(sample_plan(), sample_report());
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
  const std::string text = exposition_of(sample_plan(), report, &largest_piece);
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

// A counter's name ends in _total, as promtool demands, also for families that the sample lacks.
TEST(Exposition, EveryMetricIsDeclaredOnceWithAHelpAndAFittingType) {
  std::set<std::string> names;
  for (const auto& collector : all_collectors()) {
    for (const Metric& metric : collector->metrics()) {
      EXPECT_TRUE(names.insert(metric.name).second) << metric.name;
      EXPECT_FALSE(metric.help.empty()) << metric.name;
      EXPECT_EQ(metric.name.ends_with("_total"), metric.type == MetricType::kCounter)
          << metric.name;
    }
  }
}

TEST(Exposition, EveryFamilyThatIsWrittenIsDeclared) {
  const Plan plan = sample_plan();
  std::set<std::string> declared;
  for (const auto& collector : all_collectors()) {
    for (const Metric& metric : collector->metrics()) {
      for (const PlannedEvent& event : plan.events)
        declared.insert(metric.for_event(event.stem).name);
    }
  }
  std::istringstream lines(exposition_of(plan, sample_report()));
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with('#')) continue;
    EXPECT_TRUE(declared.contains(line.substr(0, line.find_first_of("{ ")))) << line;
  }
}

TEST(Exposition, AnEventCannotTakeTheNameOfABuiltInMetric) {
  using testing::AllOf, testing::HasSubstr, testing::ThrowsMessage;
  check_metric_names(sample_plan());
  for (const auto& [stem, metric] : std::map<std::string, std::string>{
           {"delayed_seconds", "pmuscope_cgroup_delayed_seconds_total"},
           {"counted_seconds", "pmuscope_node_counted_seconds_total"},
           {"huge_page_fallbacks", "pmuscope_node_huge_page_fallbacks_total"},
           {"memory_anon_bytes", "pmuscope_cgroup_memory_anon_bytes"},
           {"info", "pmuscope_node_info"}}) {
    const auto refused = ThrowsMessage<UsageError>(AllOf(HasSubstr(metric), HasSubstr("name=")));
    Plan counted = sample_plan();
    counted.events[2].stem = stem;
    EXPECT_THAT([&] { check_metric_names(counted); }, refused);
    Plan absent = sample_plan();
    absent.missing[0].stem = stem;
    EXPECT_THAT([&] { check_metric_names(absent); }, refused);
  }
}

TEST(Exposition, AScrapeSharesOnlyACollectionThatBeganAfterItArrived) {
  Time began;
  MetricsRegistry metrics({}, {}, [&] { return std::make_shared<Report>(Report{.time = began}); });
  const auto earlier = metrics.collect();
  began = Clock::now() + std::chrono::hours(1);
  const auto later = metrics.collect();
  EXPECT_NE(later, earlier);
  EXPECT_EQ(metrics.collect(), later);
}

TEST(Exposition, StopsWhenTheClientHasGone) {
  int pieces = 0;
  write_sample(sample_plan(), sample_report(), [&](std::string_view) { return ++pieces < 2; });
  EXPECT_EQ(pieces, 2);
}

}  // namespace
}  // namespace pmuscope::test
