#include "support/product/scrape.h"

#include <gtest/gtest.h>

#include <algorithm>

#include "base/text.h"

namespace pmuscope::test {
namespace {

// Reads name="value",... from after the brace, and leaves `at` after the closing one.
LabelMap read_labels(std::string_view line, size_t& at) {
  LabelMap labels;
  do {
    const size_t equals = line.find('=', at);
    std::string& value = labels[std::string(line.substr(at, equals - at))];
    for (at = equals + 2; line.at(at) != '"'; ++at) {
      const bool escaped = line[at] == '\\';
      if (escaped) ++at;
      value += escaped && line.at(at) == 'n' ? '\n' : line[at];
    }
    at += 2;
  } while (line.at(at - 1) == ',');
  return labels;
}

bool has_labels(const LabelMap& series, const LabelMap& wanted) {
  return std::includes(series.begin(), series.end(), wanted.begin(), wanted.end());
}

}  // namespace

Scrape::Scrape(const std::string& text) : text_(text) {
  EXPECT_TRUE(valid_utf8(text) == text) << "invalid UTF-8";
  for (const std::string_view line : split(text, '\n')) {
    if (line.starts_with('#')) continue;
    size_t at = line.find_first_of("{ ");
    Family& series = families_[std::string(line.substr(0, at))];
    const LabelMap labels = line.at(at++) == '{' ? read_labels(line, at) : LabelMap();
    EXPECT_TRUE(series.emplace(labels, std::stod(std::string(line.substr(at)))).second)
        << "duplicate: " << line;
  }
}

const Scrape::Family& Scrape::family(const std::string& name) const {
  static const Family none;
  const auto found = families_.find(name);
  return found == families_.end() ? none : found->second;
}

double Scrape::sum(const std::string& name, const LabelMap& labels) const {
  double total = 0;
  for (const auto& [series, value] : family(name)) total += has_labels(series, labels) ? value : 0;
  return total;
}

size_t Scrape::count(const std::string& name, const LabelMap& labels) const {
  return std::count_if(family(name).begin(), family(name).end(),
                       [&](const auto& series) { return has_labels(series.first, labels); });
}

double Scrape::node(const std::string& stem) const {
  return sum("pmuscope_node_" + stem + "_total");
}

double Scrape::cgroup(const std::string& stem, const std::string& path) const {
  return sum("pmuscope_cgroup_" + stem + "_total", {{"cgroup", path}});
}

double Scrape::process(const std::string& stem, const std::string& path,
                       const std::string& comm) const {
  return sum("pmuscope_process_" + stem + "_total", {{"cgroup", path}, {"comm", comm}});
}

std::map<std::string, double> Scrape::increases_by_cgroup(const Scrape& earlier,
                                                          const std::string& name) const {
  std::map<std::string, double> increases;
  const Family& before = earlier.family(name);
  for (const auto& [labels, value] : family(name)) {
    increases[labels.at("cgroup")] += value - (before.contains(labels) ? before.at(labels) : 0);
  }
  return increases;
}

void Scrape::expect_follows(const Scrape& earlier) const {
  for (const auto& [name, series] : families_) {
    if (!name.ends_with("_total")) continue;
    for (const auto& [labels, before] : earlier.family(name)) {
      if (!series.contains(labels)) continue;
      EXPECT_GE(series.at(labels), before) << name << testing::PrintToString(labels);
    }
  }
  for (const auto& [info, one] : family("pmuscope_event_info")) {
    if (!info.at("group").empty()) continue;
    const std::string& stem = info.at("event");
    const double rounding = stem.ends_with("_seconds") ? 1e-9 : 0;
    auto processes = increases_by_cgroup(earlier, "pmuscope_process_" + stem + "_total");
    const bool has_processes = !processes.empty();
    double total = 0;
    for (const auto& [path, increase] :
         increases_by_cgroup(earlier, "pmuscope_cgroup_" + stem + "_total")) {
      total += increase;
      if (!has_processes) continue;
      EXPECT_NEAR(processes[path], increase, rounding) << stem << " of " << path;
    }
    EXPECT_NEAR(total, node(stem) - earlier.node(stem), rounding) << stem;
  }
  if (count("pmuscope_event_info", {{"encoding", "task:run_delay"}}) == 0) return;
  auto delays = increases_by_cgroup(earlier, "pmuscope_cgroup_delayed_seconds_total");
  for (const auto& [path, increase] :
       increases_by_cgroup(earlier, "pmuscope_cgroup_runqueue_wait_seconds_total")) {
    EXPECT_NEAR(delays[path], increase, 1e-9) << "the causes of the wait of " << path;
  }
}

}  // namespace pmuscope::test
