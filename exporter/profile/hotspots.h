#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "model/profile.h"

namespace pmuscope {

// One row of a table. Each table fills in the members that it has.
struct HotSpot {
  std::string name;  // of the function, source or process
  std::string source;
  std::string path;
  uint64_t first_address = 0;
  uint64_t last_address = 0;
  uint32_t pid = 0;
  uint64_t samples = 0;
  double share = 0;  // of all events, from 0 to 1
};

// Shares by the innermost frame. Each table is complete, with the largest share first.
struct HotReport {
  uint64_t samples = 0;
  std::vector<HotSpot> regions;  // sampled addresses of one function that lie close together
  std::vector<HotSpot> functions;
  std::vector<HotSpot> sources;
  std::vector<HotSpot> processes;
  std::vector<std::string> notes;  // what was lost or has no name, and why
};

HotReport summarize(const Profile& profile);

// The tables for a terminal, each cut to max_rows.
std::string format_hot_tables(const Profile& profile, size_t max_rows);

std::string profile_to_json(const Profile& profile);

}  // namespace pmuscope
