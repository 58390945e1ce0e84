#include "events/cpu_table.h"

#include <fnmatch.h>

#include <string>

#include "base/text.h"

namespace pmuscope {

const std::vector<CpuRow>& cpu_table() {
  static const std::vector<CpuRow> table;
  return table;
}

std::vector<const CpuRow*> rows_for_cpu(std::string_view cpu_id) {
  std::vector<const CpuRow*> rows;
  for (const CpuRow& row : cpu_table()) {
    if (row.ids == cpu_id) rows.push_back(&row);
  }
  return rows;
}

}  // namespace pmuscope
