#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "profiling/formats/link_order_gain.h"
#include "profiling/stack/own_code.h"
#include "profiling/stack/profile.h"

namespace pmuscope {

// One row of a table. Each table fills in only the members that it shows.
struct HotSpot {
  std::string name;  // of the function, line, source, process or thread
  std::string source;
  std::string path;
  uint64_t first_address = 0;
  uint64_t last_address = 0;
  uint32_t function = 0;  // of a region
  uint32_t pid = 0;
  uint32_t tid = 0;
  // For a line, its function. For a caller, the function that was most often running below it.
  std::string within;
  uint64_t samples = 0;
  double share = 0;  // of all events, from 0 to 1
};

// Each table is complete, with the largest share first.
struct HotReport {
  uint64_t samples = 0;
  // These tables count a sample at its innermost frame.
  std::vector<HotSpot> regions;  // sampled addresses of one function that lie close together
  std::vector<HotSpot> functions;
  std::vector<HotSpot> sources;
  // These tables count a sample at its innermost frame in the workload's own code.
  std::vector<HotSpot> callers;
  std::vector<HotSpot> lines;

  std::vector<HotSpot> processes;
  std::vector<HotSpot> threads;
  std::vector<std::string> notes;

  // summarize() leaves these to its caller.
  std::optional<LinkOrderGain> link_order;
  bool shows_full_names = false;  // in the tables and the flame graph; the JSON always has them
};

HotReport summarize(const Profile& profile, const OwnCode& own);

// What was lost, cut short or left without a name, and why: one sentence for each cause.
std::vector<std::string> notes_on(const Profile& profile, const OwnCode& own);

// One sentence for each language runtime that could not be read.
std::vector<std::string> notes_on_runtimes(const Profile& profile);

// Listings of the hottest regions, still without their instructions.
std::vector<Listing> regions_to_list(const HotReport& report, size_t most);

// The samples at each instruction of a listing.
std::vector<HotSpot> hits_in(const Profile& profile, const Listing& listing);

// The tables for a terminal, each cut to max_rows, and the profile's listings.
std::string format_hot_tables(const Profile& profile, HotReport report, size_t max_rows);

std::string profile_to_json(const Profile& profile, const HotReport& report);

// "3,188 samples of cpu-clock in 15.06 s for 'java Spin.java', 0 lost"
std::string headline(const Profile& profile, const HotReport& report);

}  // namespace pmuscope
