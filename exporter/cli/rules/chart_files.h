#pragma once

#include <map>
#include <string_view>

namespace pmuscope {

// The texts in helm/pmuscope/files, by their paths below it.
std::map<std::string_view, std::string_view> chart_files();

}  // namespace pmuscope
