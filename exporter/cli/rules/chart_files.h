#pragma once

#include <map>
#include <string_view>

namespace pmuscope {

// The texts in helm/pmuscope/files, by their paths below it.
inline std::map<std::string_view, std::string_view> chart_files() {
  using std::string_view_literals::operator""sv;
  return {
#include "chart_files.inc"
  };
}

}  // namespace pmuscope
