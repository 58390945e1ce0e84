#include "events/names/vendor.h"

#include <fmt/core.h>
#include <linux/perf_event.h>
#include <perfmon/pfmlib_perf_event.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <set>

#include "base/text.h"
#include "events/names/perf_lists.h"

namespace pmuscope {
namespace {

// The library's tables for the cores of this architecture.
const std::vector<pfm_pmu_info_t>& core_tables() {
  static const std::vector<pfm_pmu_info_t> tables = [] {
    ::setenv("LIBPFM_ENCODE_INACTIVE", "1", 1);  // for other CPUs than this one too
    pfm_initialize();
    ::unsetenv("LIBPFM_ENCODE_INACTIVE");
    std::vector<pfm_pmu_info_t> found;
    for (int id = 0; id < PFM_PMU_MAX; ++id) {
      pfm_pmu_info_t table{};
      table.size = sizeof table;
      if (pfm_get_pmu_info(static_cast<pfm_pmu_t>(id), &table) == PFM_SUCCESS &&
          table.type == PFM_PMU_TYPE_CORE) {
        found.push_back(table);
      }
    }
    return found;
  }();
  return tables;
}

// Whether the table has the event, ignoring the name's unit masks. This check comes first because
// libpfm4 is slow to reject a name: it searches all of its tables.
bool lists_event(const pfm_pmu_info_t& table, std::string_view name) {
  static std::map<pfm_pmu_t, std::set<std::string>> events_by_table;
  const auto [events, is_new] = events_by_table.try_emplace(table.pmu);
  for (int index = table.first_event; is_new && index != -1; index = pfm_get_event_next(index)) {
    pfm_event_info_t event{};
    event.size = sizeof event;
    if (pfm_get_event_info(index, PFM_OS_NONE, &event) != PFM_SUCCESS) continue;
    events->second.insert(lower_case(event.name));
  }
  return events->second.contains(lower_case(name.substr(0, name.find('.'))));
}

bool encode_by_table(const pfm_pmu_info_t& table, const std::string& name, Encoding& encoding) {
  // The library overruns its stack on a name with hundreds of unit masks.
  constexpr int kMaxUnitMasks = 16;
  if (std::ranges::count(name, '.') > kMaxUnitMasks || !lists_event(table, name)) return false;
  perf_event_attr attributes{};
  attributes.size = sizeof attributes;
  pfm_perf_encode_arg_t arguments{.attr = &attributes, .size = sizeof arguments};
  if (pfm_get_os_event_encoding(fmt::format("{}::{}", table.name, name).c_str(),
                                PFM_PLM0 | PFM_PLM3, PFM_OS_PERF_EVENT,
                                &arguments) != PFM_SUCCESS) {
    return false;
  }
  encoding.config = attributes.config;
  encoding.config1 = attributes.config1;
  // libpfm4 reads "NAME.u" as user mode only. `encoding` would lose that, so refuse the name.
  return !attributes.exclude_user && !attributes.exclude_kernel;
}

// For a CPU that is not in our table, the library's own detection decides.
std::vector<const pfm_pmu_info_t*> tables_for(const Pmu& pmu, const Machine& machine) {
  std::vector<const pfm_pmu_info_t*> tables;
  if (pmu.row != nullptr) {
    for (const std::string_view name : split(pmu.row->libpfm, ' ')) {
      for (const pfm_pmu_info_t& table : core_tables()) {
        if (name == table.name) tables.push_back(&table);
      }
    }
  } else if (!machine.sysfs.empty() && machine.cores.size() == 1) {
    for (const pfm_pmu_info_t& table : core_tables()) {
      if (table.is_present) tables.push_back(&table);
    }
  }
  return tables;
}

void add_names(const pfm_pmu_info_t& table, std::vector<std::string>& names) {
  for (int index = table.first_event; index != -1; index = pfm_get_event_next(index)) {
    pfm_event_info_t event{};
    event.size = sizeof event;
    if (pfm_get_event_info(index, PFM_OS_NONE, &event) != PFM_SUCCESS) continue;
    const size_t before = names.size();
    for (int i = 0; i < event.nattrs; ++i) {
      pfm_event_attr_info_t attribute{};
      attribute.size = sizeof attribute;
      if (pfm_get_event_attr_info(index, i, PFM_OS_NONE, &attribute) == PFM_SUCCESS &&
          attribute.type == PFM_ATTR_UMASK) {
        names.push_back(lower_case(fmt::format("{}.{}", event.name, attribute.name)));
      }
    }
    if (names.size() == before) names.push_back(lower_case(event.name));
  }
}

}  // namespace

std::optional<Encoding> libpfm_event(const std::string& name, const Pmu& pmu,
                                     const Machine& machine) {
  Encoding encoding{.pmu = pmu.name, .type = pmu.type};
  for (const pfm_pmu_info_t* table : tables_for(pmu, machine)) {
    if (encode_by_table(*table, name, encoding)) return encoding;
  }
  return std::nullopt;
}

bool is_vendor_event(const std::string& name) {
  if (is_perf_listed(name)) return true;
  Encoding ignored;
  return std::ranges::any_of(core_tables(), [&](const pfm_pmu_info_t& table) {
    return encode_by_table(table, name, ignored);
  });
}

std::vector<std::string> vendor_event_names(const Machine& machine) {
  std::vector<std::string> names;
  for (const Pmu& pmu : machine.cores) {
    for (const pfm_pmu_info_t* table : tables_for(pmu, machine)) add_names(*table, names);
    std::ranges::move(perf_listed_names(&pmu), std::back_inserter(names));
  }
  if (machine.cores.empty()) {
    for (const pfm_pmu_info_t& table : core_tables()) add_names(table, names);
    std::ranges::move(perf_listed_names(nullptr), std::back_inserter(names));
  }
  std::ranges::sort(names);
  names.erase(std::unique(names.begin(), names.end()), names.end());
  return names;
}

}  // namespace pmuscope
