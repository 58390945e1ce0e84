// How much of the time that a workload wants to run goes to waiting for other workloads.
import { CONTENTION, NEIGHBOUR, WORKLOAD, block, lines, recorded, series } from "../promql.js";
import { thresholds } from "../settings.js";
import { JUDGED, NAMED_CGROUP, type Rule, perSecond } from "./rule.js";

/** The root cgroup holds the kernel's threads. It can be a neighbour, but is nobody's service. */
const WAITERS = [...JUDGED, `cgroup!="/"`];

/** CPU time and wait of each workload, per second. */
export const runnable = (...scope: string[]) =>
  `sum by (${WORKLOAD}) (${series(recorded.runnable, ...scope)})`;

const copy = (label: string, expr: string) =>
  `label_replace(${expr}, "by_${label}", "$1", "${label}", "(.*)")`;

/**
 * Each workload's wait for each other workload, per second, kept apart by `more` labels too. To
 * the exporter, a replica or a sidecar is a neighbour like any other.
 */
export function waitForOthers(scope: string[], more: string[] = []): string {
  const pair = `${WORKLOAD}, ${NEIGHBOUR}`;
  return lines(
    `sum by (${[pair, ...more].join(", ")}) ${block(
      lines(
        perSecond("delayed_seconds", CONTENTION, ...scope),
        `and on (${NAMED_CGROUP}) ${series(recorded.runnable, ...scope)}`,
      ),
    )}`,
    `unless on (${pair}) ${copy("namespace", copy("workload", runnable(...scope)))}`,
  );
}

const cgroupRunnable = `sum by (${NAMED_CGROUP}) ${block(
  lines(perSecond("cpu_seconds", ...WAITERS), `+ ${perSecond("runqueue_wait_seconds")}`),
)} > ${thresholds.idleCpus}`;

export const contention: Rule[] = [
  {
    // The idle threshold includes the wait. Otherwise a cgroup that is starved of CPU would look
    // idle.
    record: recorded.runnable,
    expr: cgroupRunnable,
  },
  {
    // Pairs of workloads are too many to record. The alert's text asks for those that it needs.
    record: recorded.contention,
    expr: lines(
      block(lines(`sum by (${WORKLOAD}) ${block(waitForOthers([]))}`, `or 0 * ${runnable()}`)),
      // This avoids the recorded series, which under vmalert may be one evaluation older than the
      // wait.
      `/ sum by (${WORKLOAD}) ${block(cgroupRunnable)}`,
    ),
  },
];
