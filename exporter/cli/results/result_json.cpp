#include "cli/results/result_json.h"

#include <fmt/core.h>

#include <cmath>
#include <cstdint>
#include <map>
#include <nlohmann/json.hpp>
#include <set>
#include <tuple>

#include "base/error.h"
#include "base/text.h"
#include "cli/results/figures.h"

namespace pmuscope {
namespace {

using Json = nlohmann::json;
// An ordered object finds a key by linear search, so this type is used only for writing.
using OrderedJson = nlohmann::ordered_json;
using SectionKeys = std::map<std::string, std::vector<std::string>>;

constexpr int kResultVersion = 1;
// A saved result is untrusted. These limits are far above any real result's, and bound the memory
// and time that reading one can take.
constexpr int kMaxResultDepth = 16;
constexpr size_t kMaxResultKeys = 65536;
constexpr size_t kMaxResultText = 4096;
constexpr double kMaxResultNumber = 1e30;
constexpr const char* kSaveAgain = "save one with `pmuscope stat --json -o FILE`";

OrderedJson whole_if_possible(double value) {
  constexpr double kLargestExact = 9e15;  // just under 2^53
  if (value == std::floor(value) && value < kLargestExact) return static_cast<int64_t>(value);
  return value;
}

OrderedJson measure_to_json(const Measure& measure, std::optional<double> ops) {
  OrderedJson json = {{"value", whole_if_possible(measure.value)}};
  if (measure.stddev) json["stddev"] = *measure.stddev;
  if (ops) json["per_op"] = measure.value / *ops;
  return json;
}

// Parses within the limits above, and refuses repeated keys. `order` gets the keys of each
// top-level object in the order of the file.
Json parse_bounded(std::string_view text, SectionKeys& order) {
  if (text.find_first_not_of(" \t\r\n\xef\xbb\xbf") == std::string_view::npos) {
    throw UsageError(fmt::format("the file is empty; {}", kSaveAgain));
  }
  if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff")) {
    throw UsageError("the file is UTF-16; save it as UTF-8");
  }
  size_t keys = 0;
  std::vector<std::set<std::string>> keys_by_depth(kMaxResultDepth + 2);
  std::vector<std::string>* section = nullptr;
  // The first pass only checks and keeps nothing, because with a callback the parser takes
  // quadratic time to build an object.
  const auto check = [&](int depth, Json::parse_event_t event, const Json& parsed) {
    if (depth > kMaxResultDepth) {
      throw UsageError(fmt::format("nested deeper than {} levels, so it is not a result; {}",
                                   kMaxResultDepth, kSaveAgain));
    }
    const bool is_key = event == Json::parse_event_t::key;
    const bool is_object = event == Json::parse_event_t::object_start;
    const bool is_item =
        event == Json::parse_event_t::array_start || event == Json::parse_event_t::value;
    if ((is_key || is_object || is_item) && ++keys > kMaxResultKeys) {
      throw UsageError(fmt::format("more than {} keys and values, so it is not a result; {}",
                                   kMaxResultKeys, kSaveAgain));
    }
    if (is_object) keys_by_depth[depth + 1].clear();
    if (!is_key) return is_object || event == Json::parse_event_t::array_start;
    const auto& key = parsed.get_ref<const std::string&>();
    if (!keys_by_depth[depth].insert(key).second) {
      throw UsageError(fmt::format("the key '{:.80}' is given twice; remove one", key));
    }
    if (depth == 1) section = &order[key];
    if (depth == 2 && section != nullptr) section->push_back(key);
    return false;
  };
  try {
    std::ignore = Json::parse(text, check);
    return Json::parse(text);
  } catch (const Json::parse_error& error) {
    if (error.byte > text.size()) {
      throw UsageError(fmt::format(
          "the JSON is cut short after {} bytes; copy the whole file, or run `pmuscope stat` again",
          text.size()));
    }
    throw UsageError(
        fmt::format("not JSON (at byte {}), nor perf stat's output; {}", error.byte, kSaveAgain));
  } catch (const Json::out_of_range&) {
    throw UsageError("a number is too large; correct it");
  }
}

// Reads the optional members of one object. null is the same as absent.
class Members {
 public:
  Members(const Json& object, std::string path) : object_(object), path_(std::move(path)) {
    if (!object.is_object()) {
      throw UsageError(fmt::format("{:.80} must be an object, like {{\"value\": 12}}", path_));
    }
  }

  const Json* find(const char* key) const {
    const auto found = object_.find(key);
    return found == object_.end() || found->is_null() ? nullptr : &*found;
  }

  std::optional<double> number(const char* key, double least = 0,
                               double most = kMaxResultNumber) const {
    const Json* value = find(key);
    if (!value) return std::nullopt;
    if (!value->is_number() || value->get<double>() < least || value->get<double>() > most) {
      refuse(key, fmt::format("a number from {} to {}", least, most));
    }
    return value->get<double>();
  }

  std::string text(const char* key) const {
    const Json* value = find(key);
    if (!value) return {};
    if (!value->is_string()) refuse(key, "a string");
    return value->get<std::string>().substr(0, kMaxResultText);
  }

  std::optional<Measure> measure() const {
    const std::optional<double> value = number("value");
    if (!value) return std::nullopt;
    return Measure{*value, number("stddev")};
  }

 private:
  [[noreturn]] void refuse(const char* key, const std::string& expected) const {
    throw UsageError(
        fmt::format("{:.80}{}{} must be {}", path_, path_.empty() ? "" : ".", key, expected));
  }

  const Json& object_;
  std::string path_;
};

// A run may really have none of these events. For some others, perf prints 0 if it cannot count.
bool zero_is_believable(const std::string& stem) {
  return stem == kCpuSecondsStem || stem == "context_switches" || stem == "cpu_migrations" ||
         stem == "tlb_shootdowns" || stem.ends_with("_faults");
}

void read_events(const Json& events, const std::string& section,
                 const std::vector<std::string>& order, StatResult& result) {
  if (!events.is_object()) throw UsageError(section + " must be an object from stem to count");
  std::set<std::string> stems;
  for (const EventCount& event : result.events) stems.insert(event.stem);
  for (const std::string& whole_key : order) {
    const Json& item = events.at(whole_key);
    const std::string key = whole_key.substr(0, kMaxResultText);
    EventCount event{.stem = stem_for(key)};
    if (event.stem == kCpuSecondsStem && !lower_case(key).ends_with("seconds")) {
      throw UsageError(fmt::format("'{}' has no unit; give it in seconds as cpu_seconds", key));
    }
    if (!stems.insert(event.stem).second) {
      throw UsageError(fmt::format("the event {:.80} is given twice; remove one", event.stem));
    }
    if (!item.is_null()) {
      const Members members(item, fmt::format("{}.{}", section, key));
      event.name = members.text("name");
      event.count = members.measure();
      event.coverage = members.number("coverage", 0, 1);
      event.encoding = members.text("encoding");
      event.reason = members.text("reason");
      event.advice = members.text("advice");
      event.only_on = members.text("only_on");
    }
    const bool bare_zero = event.count && event.count->value == 0 && !event.coverage;
    if (event.coverage == 0.0 || (bare_zero && !zero_is_believable(event.stem))) {
      event.count.reset();
    }
    if (event.name.empty()) event.name = key;
    result.events.push_back(std::move(event));
  }
}

}  // namespace

StatResult result_from_json(std::string_view text) {
  SectionKeys order;
  const Json json = parse_bounded(text, order);
  if (!json.is_object() || !json.contains("format_version")) {
    throw UsageError(fmt::format(
        "not a result of `pmuscope stat`: it has no \"format_version\"; {}", kSaveAgain));
  }
  const Members members(json, "");
  const double version = members.number("format_version", 1).value_or(kResultVersion);
  if (version != kResultVersion) {
    throw UsageError(
        fmt::format("format version {} is newer than this release's {}; upgrade pmuscope", version,
                    kResultVersion));
  }
  if (!members.find("events")) {
    throw UsageError(fmt::format("{}; {}",
                                 members.find("functions")
                                     ? "this is a report of `pmuscope hot`, not a result of `stat`"
                                     : "not a result of `pmuscope stat`: it has no \"events\"",
                                 kSaveAgain));
  }

  constexpr double kMaxRuns = 1e9;
  constexpr double kLeastOps = 1e-9;
  StatResult result{
      .target = members.text("target"),
      .cpu_model = members.text("cpu_model"),
      .kernel = members.text("kernel"),
      .runs = static_cast<size_t>(members.number("runs", 1, kMaxRuns).value_or(1)),
      .interrupted = members.find("interrupted") && json["interrupted"] == Json(true),
      .exit_status = static_cast<int>(members.number("exit_status", 0, UINT8_MAX).value_or(0)),
      .ops = members.number("ops", kLeastOps),
  };
  if (const Json* elapsed = members.find("elapsed_seconds")) {
    result.elapsed_seconds = Members(*elapsed, "elapsed_seconds").measure();
  }
  for (const char* section : {"events", "not_counted"}) {
    if (const Json* events = members.find(section))
      read_events(*events, section, order[section], result);
  }
  if (result.events.empty()) throw UsageError(fmt::format("\"events\" is empty; {}", kSaveAgain));
  if (const Json* spreads = members.find("derived_stddev")) {
    const Members each(*spreads, "derived_stddev");
    for (const std::string& key : order["derived_stddev"]) {
      if (const auto spread = each.number(key.c_str())) result.figure_spreads[key] = *spread;
    }
  }
  // Results of the first release lack this key. There, a process or a cgroup implies a timed run.
  const Json* watched = members.find("watched");
  result.is_timed = watched
                        ? *watched == Json(true)
                        : result.target.starts_with("pid ") || result.target.starts_with("cgroup ");
  return result;
}

std::string result_to_json(const StatResult& result) {
  OrderedJson json = {{"format_version", kResultVersion},
                      {"target", result.target.substr(0, kMaxResultText)},
                      {"cpu_model", result.cpu_model},
                      {"kernel", result.kernel},
                      {"runs", result.runs},
                      {"interrupted", result.interrupted},
                      {"watched", result.is_timed},
                      {"exit_status", result.exit_status}};
  if (result.ops) json["ops"] = whole_if_possible(*result.ops);
  if (result.elapsed_seconds) {
    json["elapsed_seconds"] = measure_to_json(*result.elapsed_seconds, result.ops);
  }
  for (const char* section : {"events", "not_counted", "derived"})
    json[section] = OrderedJson::object();
  for (const EventCount& event : result.events) {
    if (!event.count) {
      json["not_counted"][event.stem] = {
          {"name", event.name}, {"reason", event.reason}, {"advice", event.advice}};
      continue;
    }
    OrderedJson& entry = json["events"][event.stem] = measure_to_json(*event.count, result.ops);
    entry["coverage"] = event.coverage.value_or(1);
    entry["name"] = event.name;
    entry["encoding"] = event.encoding;
    if (!event.only_on.empty()) entry["only_on"] = event.only_on;
  }
  for (const Figure& figure : derive_figures(result)) {
    json["derived"][figure.key] = figure.measure.value;
  }
  if (!result.figure_spreads.empty()) json["derived_stddev"] = result.figure_spreads;
  return json.dump(2, ' ', /*ensure_ascii=*/true, OrderedJson::error_handler_t::replace) + '\n';
}

}  // namespace pmuscope
