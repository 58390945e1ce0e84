#include "cli/rules/chart_files.h"

namespace pmuscope {

std::map<std::string_view, std::string_view> chart_files() {
  using std::string_view_literals::operator""sv;
  return {
#include "chart_files.inc"
  };
}

}  // namespace pmuscope
