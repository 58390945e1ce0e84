// Which of a workload's running revisions is the oldest, and so the baseline of the others.
import {
  CGROUP,
  WORKLOAD,
  block,
  duration,
  joinLabel,
  lines,
  perCpuSecond,
  recorded,
} from "../promql.js";
import { windows } from "../settings.js";
import { RECENT, type Rule, counter, scraped } from "./rule.js";

const OF_REVISION = `${WORKLOAD}, revision`;
const judgedLately = `present_over_time(${perCpuSecond.revisionWork}{revision!=""}[${RECENT}])`;
const cgroups = scraped("pmuscope_cgroup_info", `revision!=""`);
/** Total CPU time, which also exists for idle cgroups and from a cgroup's first scrape. */
const cpuSoFar = (by: string) =>
  `sum by (${by}) (${counter("cpu_seconds")} ${joinLabel("revision", CGROUP, cgroups)})`;

export const revisionAges: Rule[] = [
  {
    // The series carries itself forward while the revision has a cgroup, so no window limits the
    // age. Among revisions that are first seen together, the one with the most CPU time is the
    // oldest.
    record: recorded.firstSeen,
    expr: `min by (${OF_REVISION}) ${block(
      lines(
        `last_over_time(${recorded.firstSeen}[${duration(windows.hold)}])`,
        `  and on (${OF_REVISION}) (${cgroups} or ${judgedLately})`,
        `or on (${OF_REVISION}) time() - ${cpuSoFar(OF_REVISION)}`,
        `  / on (${WORKLOAD}) group_left () (${cpuSoFar(WORKLOAD)} > 0)`,
      ),
    )}`,
  },
  {
    record: recorded.oldest,
    expr: `group by (${OF_REVISION}) ${block(
      `bottomk by (${WORKLOAD}) (1, ${recorded.firstSeen} and on (${OF_REVISION}) ${judgedLately})`,
    )}`,
  },
];
