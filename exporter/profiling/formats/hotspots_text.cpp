#include <fmt/core.h>

#include <functional>

#include "base/table.h"
#include "base/text.h"
#include "profiling/formats/hotspots.h"

namespace pmuscope {
namespace {

// C++ names can fill a screen, so the tables cut them. The JSON has the whole names.
constexpr size_t kMaxShownNameBytes = 160;
constexpr size_t kMaxShownCalleeBytes = 40;

std::string shown_name(const std::string& name, size_t most = kMaxShownNameBytes) {
  return name.size() <= most ? name : name.substr(0, most) + "...";
}

std::string percent_cell(double share) { return fmt::format("{:8.2f}%", 100 * share); }

std::string id_cell(uint32_t id) { return id == 0 ? "-" : std::to_string(id); }

struct HotTable {
  const char* title;
  TableRow header;  // the columns after the share and the samples
  const char* alignment;
  std::function<TableRow(const HotSpot&)> cells;

  std::string format(const std::vector<HotSpot>& spots, size_t max_rows) const {
    if (spots.empty()) return {};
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

// A source line is printed above its instructions, with the sum of their samples.
std::string format_listing(const Profile& profile, const Listing& listing, const HotSpot& region) {
  std::string text = '\n' +
                     printable(fmt::format("{:.2f}% in {}, of {}", 100 * region.share,
                                           shown_name(region.name), region.source)) +
                     '\n';
  if (!listing.problem.empty())
    return text + printable("  No instructions: " + listing.problem) + ".\n";
  const std::vector<HotSpot> hits = hits_in(profile, listing);
  const auto& all = listing.instructions;
  const auto add_row = [&](double share, const std::string& row) {
    text += fmt::format("{:9}  {}\n", share > 0 ? percent_cell(share) : "", printable(row));
  };
  for (size_t first = 0, end = 0; first < all.size(); first = end) {
    const Listing::Instruction& lead = all[first];
    double sum = 0;
    for (; end < all.size() && all[end].line == lead.line && all[end].file == lead.file; ++end)
      sum += hits[end].share;
    if (lead.line != 0) {
      add_row(sum, fmt::format("{}:{}{}{}", lead.file.substr(lead.file.rfind('/') + 1), lead.line,
                               lead.source_text.empty() ? "" : "  ", lead.source_text));
    }
    for (size_t i = first; i < end; ++i)
      add_row(hits[i].share, fmt::format("    {:#x}  {}", all[i].address, all[i].text));
  }
  return text;
}

}  // namespace

std::string headline(const Profile& profile, const HotReport& report) {
  return printable(fmt::format("{} samples of {} in {:.2f} s for '{}', {} lost",
                               with_commas(static_cast<double>(report.samples)), profile.event,
                               profile.seconds, profile.target,
                               with_commas(static_cast<double>(profile.losses.samples))));
}

std::string format_hot_tables(const Profile& profile, const HotReport& report, size_t max_rows) {
  std::string text = headline(profile, report) + '\n';
  const auto add = [&](const std::vector<HotSpot>& spots, const HotTable& table) {
    text += table.format(spots, max_rows);
  };
  add(report.regions, {"Hottest regions",
                       {"addresses", "bytes", "source", "function"},
                       "lrll",
                       [](const HotSpot& spot) -> TableRow {
                         return {fmt::format("{:#x}-{:#x}", spot.first_address, spot.last_address),
                                 std::to_string(spot.last_address - spot.first_address + 1),
                                 spot.source, shown_name(spot.name)};
                       }});
  add(report.functions,
      {"Hottest functions", {"source", "function"}, "ll", [](const HotSpot& spot) -> TableRow {
         return {spot.source, shown_name(spot.name)};
       }});
  add(report.callers, {"Hottest callers in the workload's own code",
                       {"mostly in", "caller"},
                       "ll",
                       [](const HotSpot& spot) -> TableRow {
                         return {spot.within == spot.name
                                     ? "itself"
                                     : shown_name(spot.within, kMaxShownCalleeBytes),
                                 shown_name(spot.name)};
                       }});
  add(report.lines, {"Hottest lines in the workload's own code",
                     {"line", "function"},
                     "ll",
                     [](const HotSpot& spot) -> TableRow {
                       return {spot.name, shown_name(spot.within)};
                     }});
  add(report.sources,
      {"Shares by source", {"source", "path"}, "ll", [](const HotSpot& spot) -> TableRow {
         return {spot.name, shown_name(spot.path)};
       }});
  if (report.processes.size() > 1) {
    add(report.processes,
        {"Shares by process", {"pid", "process"}, "rl", [](const HotSpot& spot) -> TableRow {
           return {id_cell(spot.pid), spot.name};
         }});
  }
  if (report.threads.size() > report.processes.size()) {
    add(report.threads,
        {"Shares by thread", {"pid", "tid", "thread"}, "rrl", [](const HotSpot& spot) -> TableRow {
           return {id_cell(spot.pid), id_cell(spot.tid), spot.name};
         }});
  }
  for (size_t i = 0; i < profile.listings.size(); ++i)
    text += format_listing(profile, profile.listings[i], report.regions.at(i));
  if (!report.notes.empty()) text += '\n';
  for (const std::string& note : report.notes) text += printable(note) + '\n';
  return text;
}

}  // namespace pmuscope
