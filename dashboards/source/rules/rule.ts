// The shape of a Prometheus rule file, and the selectors and rates that its rules share.
import {
  CGROUP,
  GROUP,
  TARGET,
  TLBS,
  WORKLOAD,
  block,
  duration,
  joinLabel,
  lines,
  seconds,
} from "../promql.js";
import { selectors, windows } from "../settings.js";

type Labels = Record<string, string>;

export type Rule =
  | { record: string; expr: string; labels?: Labels }
  | { alert: string; expr: string; for: string; labels: Labels; annotations: Labels };

export interface RuleGroup {
  name: string;
  interval: string;
  rules: Rule[];
}

/** A series that Prometheus scraped. */
export function scraped(name: string, ...matchers: string[]): string {
  return `${name}{${selectors.targets}${matchers.join(", ")}}`;
}

export const MODEL = `${WORKLOAD}, cpu_model`;
export const REVISION = `${MODEL}, revision`;
/** A cgroup has two series for a while when its pod's name arrives late. */
export const NAMED_CGROUP = `${CGROUP}, namespace, workload, container`;

export const RATE = duration(windows.rate);
export const RECENT = duration(windows.recent);
export const HISTORY = duration(windows.history);

/** Matchers for the cgroups that an alert may be about. */
export const JUDGED = [`cgroup!="(other)"`, `workload!~\`${selectors.ignoredWorkloads}\``];

export function counter(stem: string, ...matchers: string[]): string {
  return scraped(`pmuscope_cgroup_${stem}_total`, ...matchers);
}

/**
 * rate() misses all that a series counted before its first scrape, which is the whole of a short
 * job. If a series is new and its exporter is not, it started from 0, so its value is its increase.
 */
export function perSecond(stem: string, ...matchers: string[]): string {
  const total = counter(stem, ...matchers);
  return block(
    lines(
      `(${total} unless ${total} offset ${RATE}) / ${seconds(windows.rate)}`,
      `  and on (${TARGET}) ${scraped("pmuscope_node_cpu_seconds_total")} offset ${RATE}`,
      `or rate(${total}[${RATE}])`,
    ),
  );
}

export const WITH_MODEL = joinLabel("cpu_model", TARGET, scraped("pmuscope_node_info"));

/** Adds both labels to an expression over the cgroups that count the event. */
export function withRevisionAndModel(expression: string, stem: string): string {
  const info = lines(
    scraped("pmuscope_cgroup_info"),
    `or on (${CGROUP}) group by (${CGROUP}) (${counter(stem)})`,
  );
  return lines(expression, joinLabel("revision", CGROUP, block(info)), WITH_MODEL);
}

/** The events that the TLB and IPC alerts need, as a regular expression. */
export const ALERT_EVENTS = ["instructions", "cycles", ...TLBS.map(({ walks }) => walks)].join("|");

/**
 * Drops the hardware groups that hold none of those events. Such a group may rightly never run,
 * as on a core type that lacks its events.
 */
export const ONLY_ALERT_GROUPS = `unless on (${TARGET}, ${GROUP}) ${block(
  lines(
    scraped("pmuscope_event_info"),
    `unless on (${TARGET}, ${GROUP}) ${scraped("pmuscope_event_info", `event=~"${ALERT_EVENTS}"`)}`,
  ),
)}`;
