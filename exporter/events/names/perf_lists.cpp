#include "events/names/perf_lists.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <tuple>

#include "base/text.h"

namespace pmuscope {
namespace {

using std::string_view_literals::operator""sv;

#include "events/names/perf_events.inc"

constexpr std::string_view kUncoreList = "-";

struct ListedEvent {
  std::string_view name;
  std::string_view lists;
  uint64_t config = 0;
  uint64_t config1 = 0;
};

ListedEvent listed_event_in(std::string_view line) {
  const std::vector<std::string_view> words = split(line, ' ');
  const auto hex = [&](size_t i) {
    return i < words.size() ? parse_integer<uint64_t>(words[i], 16).value_or(0) : 0;
  };
  return {words[0], words[1], hex(2), hex(3)};
}

// A binary search over the bytes, which reads only a few of the table's pages.
std::vector<ListedEvent> listed_events_named(std::string_view name) {
  const auto line_after = [](size_t offset) {
    const std::string_view rest = kPerfEvents.substr(kPerfEvents.find('\n', offset) + 1);
    return rest.substr(0, rest.find('\n'));
  };
  const auto name_in = [](std::string_view line) { return line.substr(0, line.find(' ')); };
  size_t low = 0;
  for (size_t high = kPerfEvents.size() - 1; low < high;) {
    const size_t middle = (low + high) / 2;
    const std::string_view line = line_after(middle);
    if (!line.empty() && name_in(line) < name) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  std::vector<ListedEvent> found;
  for (std::string_view line = line_after(low); !line.empty() && name_in(line) == name;
       line = line_after(static_cast<size_t>(line.data() - kPerfEvents.data()))) {
    found.push_back(listed_event_in(line));
  }
  return found;
}

// A hybrid CPU whose efficiency cores are off, or a guest on one, has the one PMU "cpu".
bool is_for_core_type(const PerfList& list, const Pmu& pmu) {
  return list.pmu.empty() || list.pmu == pmu.name || (pmu.name == "cpu" && list.pmu == "cpu_core");
}

std::vector<const PerfList*> find_perf_lists(const Pmu& pmu) {
  std::string id = pmu.cpu_id;
  // Cobalt 100 is a Neoverse N2 under another maker's number. perf lists V3 under V3AE's.
  if (id == "0x6d0fd490") id = "0x410fd490";
  if (id == "0x410fd840") id = "0x410fd830";
  std::vector<const PerfList*> lists;
  for (const PerfList& list : kPerfLists) {
    if (!is_for_core_type(list, pmu) || !id_matches(list.ids, id)) continue;
    if (list.steppings.empty()) return {&list};
    if (!pmu.stepping || id_matches(list.steppings, fmt::format("{:X}", *pmu.stepping))) {
      lists.push_back(&list);
    }
  }
  return lists;
}

}  // namespace

std::vector<const PerfList*> perf_lists_for(const Pmu& pmu) {
  // `pmuscope events` asks once for each of thousands of names.
  using Core = std::tuple<std::string, std::string, std::optional<unsigned>>;
  thread_local std::map<Core, std::vector<const PerfList*>> known;
  const auto [entry, is_new] = known.try_emplace({pmu.name, pmu.cpu_id, pmu.stepping});
  if (is_new) entry->second = find_perf_lists(pmu);
  return entry->second;
}

std::vector<std::string> hybrid_pmus(const std::string& cpu_id) {
  std::vector<std::string> pmus;
  for (const PerfList& list : kPerfLists) {
    if (!list.pmu.empty() && id_matches(list.ids, cpu_id)) pmus.emplace_back(list.pmu);
  }
  return pmus;
}

std::optional<Encoding> perf_listed_event(std::string_view name, const Pmu& pmu) {
  const std::vector<ListedEvent> events = listed_events_named(name);
  if (events.empty()) return std::nullopt;
  for (const PerfList* list : perf_lists_for(pmu)) {
    for (const ListedEvent& event : events) {
      if (event.lists.find(list->letter) == std::string_view::npos) continue;
      return Encoding{
          .pmu = pmu.name, .type = pmu.type, .config = event.config, .config1 = event.config1};
    }
  }
  return std::nullopt;
}

bool is_perf_listed(std::string_view name) {
  return std::ranges::any_of(listed_events_named(name),
                             [](const ListedEvent& event) { return event.lists != kUncoreList; });
}

bool has_listed_masks(const std::string& event) {
  return kPerfEvents.find('\n' + event + '.') != std::string_view::npos;
}

bool is_uncore_event(std::string_view name) {
  return name.starts_with("unc_") ||
         std::ranges::count(listed_events_named(name), kUncoreList, &ListedEvent::lists) > 0;
}

std::vector<std::string> perf_listed_names(const Pmu* pmu) {
  std::string letters;
  if (pmu != nullptr) {
    for (const PerfList* list : perf_lists_for(*pmu)) letters += list->letter;
  }
  std::vector<std::string> names;
  for (const std::string_view line : split(kPerfEvents, '\n')) {
    const ListedEvent event = listed_event_in(line);
    const bool is_wanted = pmu == nullptr
                               ? event.lists != kUncoreList
                               : event.lists.find_first_of(letters) != std::string_view::npos;
    if (is_wanted && (names.empty() || names.back() != event.name)) names.emplace_back(event.name);
  }
  return names;
}

}  // namespace pmuscope
