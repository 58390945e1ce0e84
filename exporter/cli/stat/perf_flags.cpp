#include "cli/stat/perf_flags.h"

#include <vector>

#include "base/text.h"

namespace pmuscope {

std::string_view way_for_perfs_flag(std::string_view flag) {
  const std::vector<std::pair<std::string_view, std::string_view>> ways = {
      {"-A --no-aggr --per-core --per-socket --per-die --per-cluster --per-cache --per-node "
       "--percore-show-thread",
       "run it once for each set of CPUs, with -C"},
      {"--per-thread", "give a thread with -t, or see each thread's share with `pmuscope hot`"},
      {"-i --no-inherit", "children are always counted; `pmuscope top` shows processes apart"},
      {"-j --json-output", "use -x, or --json for pmuscope's own format"},
      {"-M --metrics --metric-only --metric-no-group --metric-no-merge --metric-no-threshold",
       "list the events, and their ratios are derived; --topdown gives TopdownL1"},
      {"-g --group", "put the events in braces, as in -e '{cycles,instructions}'"},
      {"--td-level", "--topdown gives level 1; use perf for the deeper ones"},
      {"--all-user", "add :u to each event or preset, as in -e default:u"},
      {"--all-kernel", "add :k to each event or preset, as in -e default:k"},
      {"--append --log-fd", "redirect standard error, as with 2>>FILE, or give -o /dev/fd/N"},
      {"--pre --post -S --sync", "run that yourself, or in the COMMAND with --marked"},
      {"-n --null", "give -e task-clock, which takes no counter"},
      {"-v --verbose", "`pmuscope events NAME` shows an encoding, and --log.level=debug the rest"},
      {"--no-big-num", "-x gives plain numbers"},
      {"--scale --no-scale",
       "counts are always scaled; multiply by the share of time to undo that"},
      {"--table", "--repeat gives the spread; for each run's figures, save it with --json"},
      {"--summary --no-csv-summary", "add up the intervals, or run it without -I"},
      {"--interval-clear", "use `pmuscope top`"},
      {"--quiet", "give -o /dev/null"},
      {"--filter", "tracepoints are counted whole; use perf for a filter"},
      {"-T --transaction", "list the events, as in -e cycles,cycles-t,tx-start"},
      {"--smi-cost", "give -e msr/aperf/,msr/smi/,cycles"},
      {"--no-merge --hybrid-merge --cputype --pmu-filter",
       "core types are summed; name one's PMU, as in cpu_atom/cycles/"},
      {"--pfm-events", "-e takes libpfm's names too, with a dot before a unit mask"},
      {"--bpf-counters --bpf-attr-map", "leave it out, as BPF is used wherever it can be"},
      {"-b --bpf-prog --iostat --record-tpebs --tpebs-mode --affinity", "use perf for that"}};
  for (const auto& [flags, way] : ways) {
    if (is_one_of(flags, flag)) return way;
  }
  return {};
}

}  // namespace pmuscope
