#include <fmt/core.h>

#include <functional>
#include <nlohmann/json.hpp>

#include "base/table.h"
#include "base/text.h"
#include "profile/hotspots.h"

namespace pmuscope {
namespace {

using ReportJson = nlohmann::ordered_json;

constexpr int kReportVersion = 1;
constexpr size_t kMaxJsonRegions = 1000;
constexpr size_t kMaxShownNameBytes = 160;

std::string shown_name(const std::string& name) {
  return name.size() <= kMaxShownNameBytes ? name : name.substr(0, kMaxShownNameBytes) + "...";
}

std::string percent_cell(double share) { return fmt::format("{:8.2f}%", 100 * share); }

uint64_t region_bytes(const HotSpot& region) {
  return region.last_address - region.first_address + 1;
}

struct HotTable {
  const char* title;
  TableRow header;  // after the share and the samples
  const char* alignment;
  std::function<TableRow(const HotSpot&)> cells;

  std::string format(const std::vector<HotSpot>& spots, size_t max_rows) const {
    std::vector<TableRow> rows = {{"share", "samples"}};
    rows[0].insert(rows[0].end(), header.begin(), header.end());
    HotSpot rest;
    for (const HotSpot& spot : spots) {
      if (rows.size() > max_rows) {
        rest.share += spot.share;
        continue;
      }
      TableRow row = cells(spot);
      row.insert(row.begin(),
                 {percent_cell(spot.share), with_commas(static_cast<double>(spot.samples))});
      rows.push_back(std::move(row));
    }
    std::string text =
        fmt::format("\n{}\n{}", title, format_table(rows, std::string("rr") + alignment));
    if (spots.size() > max_rows) {
      text += fmt::format("{}  in {} more\n", percent_cell(rest.share), spots.size() - max_rows);
    }
    return text;
  }
};

ReportJson spots_to_json(const std::vector<HotSpot>& spots,
                         const std::function<ReportJson(const HotSpot&)>& details) {
  ReportJson array = ReportJson::array();
  for (const HotSpot& spot : spots) {
    array.push_back({{"name", spot.name}, {"share", spot.share}, {"samples", spot.samples}});
    array.back().update(details(spot));
  }
  return array;
}

}  // namespace

std::string format_hot_tables(const Profile& profile, size_t max_rows) {
  const HotReport report = summarize(profile);
  std::string text =
      printable(fmt::format("{} samples of {} in {:.2f} s for '{}', {} lost",
                            with_commas(static_cast<double>(report.samples)), profile.event,
                            profile.seconds, profile.target,
                            with_commas(static_cast<double>(profile.losses.samples)))) +
      '\n';
  if (report.samples > 0) {
    text += HotTable{
        "Hottest regions",
        {"addresses", "bytes", "source", "function"},
        "lrll",
        [](const HotSpot& spot) -> TableRow {
          return {fmt::format("{:#x}-{:#x}", spot.first_address, spot.last_address),
                  std::to_string(region_bytes(spot)), spot.source, shown_name(spot.name)};
        }}.format(report.regions, max_rows);
    text += HotTable{
        "Hottest functions", {"source", "function"}, "ll", [](const HotSpot& spot) -> TableRow {
          return {spot.source, shown_name(spot.name)};
        }}.format(report.functions, max_rows);
    text += HotTable{
        "Shares by source", {"source", "path"}, "ll", [](const HotSpot& spot) -> TableRow {
          return {spot.name, shown_name(spot.path)};
        }}.format(report.sources, max_rows);
  }
  if (report.processes.size() > 1) {
    text += HotTable{
        "Shares by process", {"pid", "process"}, "rl", [](const HotSpot& spot) -> TableRow {
          return {spot.pid == 0 ? "-" : std::to_string(spot.pid), spot.name};
        }}.format(report.processes, max_rows);
  }
  if (!report.notes.empty()) text += '\n';
  for (const std::string& note : report.notes) text += printable(note) + '\n';
  return text;
}

std::string profile_to_json(const Profile& profile) {
  HotReport report = summarize(profile);
  report.regions.resize(std::min(report.regions.size(), kMaxJsonRegions));
  ReportJson json = {{"format_version", kReportVersion},
                     {"target", profile.target},
                     {"event", profile.event},
                     {"duration_seconds", profile.seconds},
                     {"samples", report.samples},
                     {"lost_samples", profile.losses.samples},
                     {"notes", report.notes}};
  json["functions"] = spots_to_json(report.functions, [](const HotSpot& spot) {
    return ReportJson{{"source", spot.source}};
  });
  json["sources"] = spots_to_json(report.sources, [](const HotSpot& spot) {
    return spot.path.empty() ? ReportJson::object() : ReportJson{{"path", spot.path}};
  });
  json["processes"] = spots_to_json(report.processes, [](const HotSpot& spot) {
    return spot.pid == 0 ? ReportJson::object() : ReportJson{{"pid", spot.pid}};
  });
  json["regions"] = spots_to_json(report.regions, [](const HotSpot& spot) {
    return ReportJson{{"source", spot.source},
                      {"first_address", fmt::format("{:#x}", spot.first_address)},
                      {"last_address", fmt::format("{:#x}", spot.last_address)},
                      {"bytes", region_bytes(spot)}};
  });
  return json.dump(2, ' ', /*ensure_ascii=*/true, ReportJson::error_handler_t::replace) + '\n';
}

}  // namespace pmuscope
