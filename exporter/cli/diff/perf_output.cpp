#include "cli/diff/perf_output.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <vector>

#include "base/error.h"
#include "base/text.h"
#include "cli/diff/perf_lines.h"

namespace pmuscope {
namespace {

constexpr std::string_view kPerfHeading = "Performance counter stats for ";
constexpr std::string_view kPerfElapsed = " seconds time elapsed";
constexpr std::string_view kPerfJsonKey = "\"counter-value\"";
// The file is untrusted, and these limits are far above what perf writes.
constexpr size_t kMaxPerfEvents = 4096;
constexpr size_t kMaxPerfName = 1024;

// Steps through the lines that are not blank. A line may end in LF or CRLF.
class NumberedLines {
 public:
  explicit NumberedLines(std::string_view text) : rest_(text) {
    if (rest_.starts_with("\xef\xbb\xbf")) rest_.remove_prefix(3);
  }

  // If there are no more lines, returns false and stays at the last.
  bool advance() {
    for (size_t number = number_ + 1; !rest_.empty(); ++number) {
      std::string_view line = rest_.substr(0, rest_.find('\n'));
      const bool ended = line.size() < rest_.size();
      rest_.remove_prefix(line.size() + (ended ? 1 : 0));
      if (trimmed(line).empty()) continue;
      if (line.ends_with('\r')) line.remove_suffix(1);
      line_ = line;
      number_ = number;
      ended_ = ended;
      return true;
    }
    return false;
  }

  bool advance_past_comments() {
    while (advance()) {
      if (!line_.starts_with('#')) return true;
    }
    return false;
  }

  bool advance_to(std::string_view part) {
    while (advance()) {
      if (has(part)) return true;
    }
    return false;
  }

  std::string_view line() const { return line_; }
  bool has(std::string_view part) const { return line_.find(part) != std::string_view::npos; }
  bool ends_in_newline() const { return ended_; }
  bool is_at(const NumberedLines& other) const { return number_ == other.number_; }

  [[noreturn]] void refuse(std::string_view why) const {
    throw UsageError(
        fmt::format("line {}, '{:.60}': {}", number_, valid_utf8(trimmed(line_)), why));
  }

  [[noreturn]] void refuse_as_no_total() const {
    refuse(
        "this is not one event's total as perf stat writes it; save with its -o FILE, and without "
        "-I, -A, --per-* or --metric-only");
  }

 private:
  std::string_view rest_;
  std::string_view line_;
  size_t number_ = 0;
  bool ended_ = false;
};

// Returns the stem that `stat` gives the same event. :H is ignored, since perf adds it by itself.
std::string stem_of_perf_event(std::string_view name) {
  const size_t colon = name.rfind(':');
  if (colon == std::string_view::npos ||
      name.find_first_not_of("ukhHGIpPSDWeb", colon + 1) != std::string_view::npos) {
    return stem_for(name);
  }
  std::string stem = stem_for(name.substr(0, colon));
  const auto has = [&](char letter) { return name.find(letter, colon) != std::string_view::npos; };
  const bool user = has('u');
  const bool kernel = has('k');
  const bool is_clock =
      stem == kCpuSecondsStem || stem.ends_with("_time") || stem == "system_seconds";
  if (is_clock || (stem == "context_switches" && kernel)) return stem;
  if (user != kernel) stem += user ? "_u" : "_k";
  if (has('h') && !(user && kernel)) stem += "_hypervisor";
  if (has('G') && !has('H')) stem += "_guest";
  return stem;
}

// Gathers the lines of one run of perf.
class PerfTotals {
 public:
  explicit PerfTotals(StatResult result = {}) : result_(std::move(result)) {}

  void add(const std::optional<PerfLine>& line, const NumberedLines& at) {
    if (!line || line->counted_percent.value_or(0) > 100 || line->event.size() > kMaxPerfName) {
      at.refuse_as_no_total();
    }
    if (!line->event.empty()) {
      if (result_.events.size() == kMaxPerfEvents) {
        at.refuse(fmt::format("there are more than {} events; remove some", kMaxPerfEvents));
      }
      result_.events.push_back(event_of(*line, at));
    }
    if (result_.events.empty() || !result_.events.back().count) return;
    EventCount& event = result_.events.back();
    if (line->counted_percent) event.coverage = *line->counted_percent / 100;
    if (line->spread_percent) event.count->stddev = of_one_run(*line, event.count->value);
  }

  // perf gives the standard deviation of the mean.
  double of_one_run(const PerfLine& line, double mean) const {
    return *line.spread_percent / 100 * mean * std::sqrt(static_cast<double>(result_.runs));
  }

  StatResult finish(const NumberedLines& at, std::optional<Measure> elapsed) {
    result_.elapsed_seconds = elapsed ? elapsed : result_.count("duration_time");
    std::erase_if(result_.events, [](const auto& event) { return event.stem == "duration_time"; });
    if (result_.events.empty()) at.refuse("no event was counted up to here; give perf stat some");
    return std::move(result_);
  }

 private:
  EventCount event_of(const PerfLine& line, const NumberedLines& at) {
    EventCount event{.stem = stem_of_perf_event(line.event), .name = line.event, .coverage = 1};
    // If both task-clock and cpu-clock were counted, the second needs a stem of its own.
    if (event.stem == kCpuSecondsStem && stems_.contains(event.stem) && line.event != clock_) {
      event.stem = stem_of(line.event) + "_too";
    }
    if (!stems_.insert(event.stem).second) {
      at.refuse("this event is there twice, as for two cgroups, groups or runs; remove one");
    }
    double unit = 1;
    if (event.stem == kCpuSecondsStem) {
      clock_ = line.event;
      // Without a unit, a number with a fraction is an old perf's milliseconds, and a whole number
      // is a new perf's nanoseconds.
      unit = line.unit == "msec" || (line.unit.empty() && line.has_fraction) ? 1e3 : 1e9;
    } else if (event.stem == "duration_time" || event.stem == "system_seconds") {
      if (event.stem == "system_seconds") event.name = "system-time";
      unit = 1e9;
    } else if (!line.unit.empty()) {
      event.name += " (" + line.unit + ")";
    }
    if (!line.supported) event.reason = "not_supported";
    // For these, perf prints 0 on CPUs that cannot count them.
    const bool is_false_zero = line.count == 0.0 && (event.stem.starts_with("stalled_cycles_") ||
                                                     event.stem.starts_with("l1_"));
    if (line.count && !is_false_zero) event.count = Measure{*line.count / unit};
    return event;
  }

  StatResult result_;
  std::set<std::string> stems_;
  std::string clock_;  // the name under which CPU time was given
};

// "Performance counter stats for 'make -j4' (5 runs):"
StatResult read_perf_heading(NumberedLines& lines) {
  std::string_view text = lines.line();
  text = trimmed(text.substr(text.find(kPerfHeading) + kPerfHeading.size()));
  StatResult result{.is_timed = text.starts_with("process id") || text.starts_with("thread id")};
  if (text.starts_with('\'')) text.remove_prefix(1);
  // The command may be a script of several lines.
  const auto is_last = [&] {
    const std::string_view line = trimmed(lines.line());
    return line.ends_with("':") || line.ends_with(" runs):");
  };
  result.target =
      text.substr(0, is_last() && !result.is_timed ? text.rfind('\'') : text.size() - 1);
  result.target.resize(std::min(result.target.size(), kMaxPerfName));
  while (!is_last() && lines.advance()) {
  }
  if (const size_t open = lines.line().rfind("' ("); lines.has(" runs):") && open != text.npos) {
    const std::string_view runs = lines.line().substr(open + 3);
    result.runs =
        std::max(parse_integer<uint16_t>(runs.substr(0, runs.find(' '))).value_or(1), uint16_t{1});
  }
  return result;
}

StatResult read_perf_table(NumberedLines lines) {
  PerfTotals totals(read_perf_heading(lines));
  NumberedLines last = lines;
  if (!last.advance_to(kPerfElapsed)) {
    last.refuse("perf's table is cut short here, before its \"time elapsed\"; copy all of it");
  }
  // The elapsed time is the only number that always has a fraction, so it shows whether the
  // locale's decimal mark is '.' or ','.
  const std::string_view elapsed_line = trimmed(last.line());
  const std::string_view seconds = elapsed_line.substr(0, elapsed_line.find(' '));
  const size_t point = seconds.find_last_of(".,");
  if (point == std::string_view::npos) {
    last.refuse("with no fraction here, '.' and ',' cannot be told apart; copy perf's own line");
  }
  const char mark = seconds[point];
  while (lines.advance() && !lines.is_at(last))
    totals.add(read_table_line(lines.line(), mark), lines);

  const std::optional<double> mean = local_number(seconds, mark);
  const size_t rest = last.line().find(kPerfElapsed) + kPerfElapsed.size();
  const std::optional<PerfLine> spread = read_table_line(last.line().substr(rest), mark);
  if (!mean || !spread) last.refuse("this line is cut short or changed; copy perf's own");
  Measure elapsed{*mean};
  if (spread->spread_percent) elapsed.stddev = totals.of_one_run(*spread, *mean);
  if (lines.advance_to(kPerfHeading)) lines.refuse("a second table begins; give each its own file");
  return totals.finish(last, elapsed);
}

}  // namespace

bool is_perf_output(std::string_view text) {
  NumberedLines lines(text);
  if (!lines.advance_past_comments()) return false;
  const std::string_view first = trimmed(lines.line());
  if (first.starts_with('{') && text.find("\"format_version\"") != std::string_view::npos)
    return false;
  if (text.find(kPerfHeading) != text.npos || text.find(kPerfJsonKey) != text.npos) return true;
  return std::isdigit(static_cast<unsigned char>(first[0])) != 0 || first.starts_with("<not ") ||
         first.starts_with("CPU") || first.starts_with("S0") || text.starts_with("# started on");
}

StatResult result_from_perf(std::string_view text) {
  // What the command printed may come first.
  if (NumberedLines table(text); table.advance_to(kPerfHeading)) return read_perf_table(table);
  // With -x or -j, a file that is cut at the end of a line cannot be detected. These formats also
  // omit the number of runs, so their spread remains that of the mean.
  const bool is_json = text.find(kPerfJsonKey) != std::string_view::npos;
  NumberedLines lines(text);
  PerfTotals totals;
  while (lines.advance_past_comments()) {
    if (!lines.ends_in_newline() && !(is_json && lines.line().ends_with('}'))) {
      lines.refuse("the file seems cut short here; copy all of it, with its last line's end");
    }
    totals.add(is_json ? read_json_line(lines.line()) : read_csv_line(lines.line()), lines);
  }
  return totals.finish(lines, std::nullopt);
}

}  // namespace pmuscope
