#include "events/names/perf_lists.h"

#include <fstream>
#include <sstream>

#include "base/text.h"
#include "events/names/resolve.h"
#include "events/names/vendor.h"
#include "made_up_host.h"

namespace pmuscope::test {
namespace {

struct ListedCore {
  Machine machine;
  Pmu pmu;
};

// A core for each of the table's lists, by the list's folder and PMU.
const std::map<std::string, ListedCore>& listed_cores() {
  static const auto cores = [] {
    std::vector<std::string> ids = {"GenuineIntel-6-55-4", "0xc00fac30", "0xc00fac40"};
    for (int model = 0; model < 256; ++model) {
      ids.push_back(fmt::format("GenuineIntel-6-{:X}-7", model));
      ids.push_back(fmt::format("0x410fd{:02x}0", model));
    }
    for (const char* id : {"23-1", "23-31", "25-1", "25-11", "26-2", "26-50"}) {
      ids.push_back(std::string("AuthenticAMD-") + id);
    }
    std::map<std::string, ListedCore> found;
    for (const std::string& id : ids) {
      const Machine machine = machine_for_cpu(id);
      for (const Pmu& pmu : machine.cores) {
        for (const PerfList* list : perf_lists_for(pmu)) {
          found.try_emplace(
              fmt::format("{}{}{}", list->folder, list->pmu.empty() ? "" : "/", list->pmu),
              ListedCore{machine, pmu});
        }
      }
    }
    return found;
  }();
  return cores;
}

std::vector<std::vector<std::string>> rows_of_data(const std::string& name) {
  std::vector<std::vector<std::string>> rows;
  std::ifstream file(TESTS_DIR "/data/" + name);
  for (std::string line; std::getline(file, line);) {
    if (line.empty() || line.starts_with('#')) continue;
    std::istringstream words(line);
    rows.emplace_back(std::istream_iterator<std::string>(words),
                      std::istream_iterator<std::string>());
  }
  return rows;
}

Encoding encoding_on(const std::string& pmu, const std::string& text, const Machine& machine) {
  const std::vector<ResolvedEvent> events = resolve_events(text, machine);
  for (const Form& form : events.at(0).forms) {
    if (form.pmu() == pmu || machine.cores.size() == 1) return form.parts.at(0).encoding;
  }
  ADD_FAILURE() << text << " is absent on " << pmu << " of " << machine.cpu_model;
  return {};
}

TEST(PerfLists, EveryNameResolvesOnItsCpu) {
  std::set<std::string> reached;
  for (const auto& [list, core] : listed_cores()) {
    const std::vector<std::string> names = perf_listed_names(&core.pmu);
    EXPECT_GT(names.size(), 50U) << list;
    for (const std::string& name : names) {
      ASSERT_EQ(encoding_on(core.pmu.name, name, core.machine), perf_listed_event(name, core.pmu))
          << list << ' ' << name;
    }
    reached.insert(names.begin(), names.end());
  }
  EXPECT_EQ(reached.size(), perf_listed_names(nullptr).size());
  // The source's own numbers of core events.
  const std::map<std::string, size_t> sizes = {
      {"amdzen3", 223}, {"skylakex", 470}, {"icelakex", 363}, {"sapphirerapids", 411}};
  for (const auto& [list, size] : sizes) {
    EXPECT_EQ(perf_listed_names(&listed_cores().at(list).pmu).size(), size) << list;
  }
}

// The generator packs the bits itself. Here they go through the terms and the PMU's formats.
TEST(PerfLists, ASampleAgreesWithTheSourcesOwnFields) {
  const std::map<std::string, std::string> terms = {
      {"EventCode", "event"}, {"UMask", "umask"},   {"CounterMask", "cmask"}, {"Invert", "inv"},
      {"EdgeDetect", "edge"}, {"AnyThread", "any"}, {"MSRValue", "config1"}};
  const auto rows = rows_of_data("source-sample.txt");
  ASSERT_GT(rows.size(), 60U);
  for (const std::vector<std::string>& row : rows) {
    std::string raw = row[1] + '/';
    for (size_t i = 3; i < row.size(); ++i) {
      const std::vector<std::string_view> field = split(row[i], '=');
      raw += fmt::format("{}={},", terms.at(std::string(field[0])), split(field[1], ',')[0]);
    }
    const Machine machine = machine_for_cpu(row[0]);
    EXPECT_EQ(encoding_on(row[1], row[2], machine), encoding_on(row[1], raw + "name=raw/", machine))
        << row[0] << ' ' << row[2];
  }
}

TEST(PerfLists, LibpfmAgreesOrTheDifferenceIsListed) {
#ifndef __x86_64__
  GTEST_SKIP() << "libpfm4 has Intel's and AMD's tables only on x86";
#endif
  std::set<std::string> listed;
  for (const auto& row : rows_of_data("libpfm-differences.txt")) {
    listed.insert(fmt::format("{} {} {}", row.at(0), row.at(1), row.at(2)));
  }
  size_t agreements = 0;
  for (const auto& [list, core] : listed_cores()) {
    for (const std::string& name : perf_listed_names(&core.pmu)) {
      const std::optional<Encoding> theirs = libpfm_event(name, core.pmu, core.machine);
      if (!theirs) continue;
      const Encoding ours = *perf_listed_event(name, core.pmu);
      agreements += ours == *theirs ? 1 : 0;
      if (ours == *theirs) continue;
      EXPECT_THAT(listed,
                  testing::Contains(fmt::format("{} {:x}/{:x} {:x}/{:x}", name, ours.config,
                                                ours.config1, theirs->config, theirs->config1)))
          << list;
    }
  }
  EXPECT_GT(agreements, 2500U);
}

TEST(PerfLists, AnotherCpusNameIsAbsentAndLibpfmsStillWork) {
  const Machine zen = MadeUpHost().amd(25, 0x11).machine();
  EXPECT_EQ(encoding_on("cpu", "LS_L1_D_TLB_MISS.ALL", zen).config, 0xff45U);
  for (const char* name : {"l2d_tlb_refill", "idq.ms_uops", "topdown-retiring", "slots"}) {
    EXPECT_EQ(resolve_events(name, zen).at(0).reason, "not_supported") << name;
  }
#ifdef __x86_64__
  EXPECT_EQ(encoding_on("cpu", "retired_instructions", zen).config, 0xc0U);
#endif
}

}  // namespace
}  // namespace pmuscope::test
