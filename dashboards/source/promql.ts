// The pieces of PromQL that the rules and the dashboards share.
import { formula } from "./catalogue.js";
import { selectors, thresholds } from "./settings.js";

export const CLUSTER = selectors.clusterLabel;
/** The labels that identify an exporter, one of its cgroups, and a workload. */
export const TARGET = `${CLUSTER}, job, instance`;
export const CGROUP = `${TARGET}, cgroup`;
export const WORKLOAD = `${CLUSTER}, namespace, workload, container`;

/** The exporter's label `group`. Prometheus renames it if the target has one too. */
export const GROUP = "group, exported_group";

function tlbOf<Name extends string>(tlb: Name, prefix: string, floor: string) {
  const rate = formula(`${prefix}_walks_per_1000_instructions`);
  const share = formula(`${prefix}_walk_cycle_share`);
  return { tlb, floor, rate, share, walks: rate.numerator, walkCycles: share.numerator };
}

export const TLBS = [
  tlbOf("instruction", "itlb", thresholds.negligibleInstructionWalks),
  tlbOf("data", "dtlb", thresholds.negligibleDataWalks),
] as const;

/** The events that are judged per CPU-second, and so need no PMU. */
export const KERNEL_EVENTS = [
  {
    event: "page_faults",
    alert: "PageFaultRegression",
    what: "page faults",
    factor: thresholds.pageFaultFactor,
    floor: thresholds.negligiblePageFaults,
  },
  {
    event: "tlb_shootdowns",
    alert: "TLBShootdownRegression",
    what: "TLB shootdowns",
    factor: thresholds.shootdownFactor,
    floor: thresholds.negligibleShootdowns,
  },
] as const;

/** Top-down's shares of the issue slots, by their `share` label. */
export const TOPDOWN = {
  retiring: ["Retiring", "Slots that did useful work."],
  bad_speculation: [
    "Bad speculation",
    "Slots whose work was thrown away, as after a wrong branch.",
  ],
  frontend_bound: [
    "Frontend bound",
    "Slots with no instruction ready: look at the iTLB and the size of the code.",
  ],
  backend_bound: [
    "Backend bound",
    "Slots that waited for data or for a unit: look at the caches and the dTLB.",
  ],
} as const;

/** The labels that name a neighbour, and the wait that has one. */
export const NEIGHBOUR = "by_namespace, by_workload";
export const CONTENTION = `cause="contention"`;

/** The names of the recorded series. docs/alerts.md describes them. */
export const recorded = {
  exporter: "instance:pmuscope_seen:info",
  firstSeen: "revision:pmuscope_first_seen:timestamp",
  regressedSince: "workload:pmuscope_events:regressed_since",
  oldest: "revision:pmuscope_oldest:info",
  runnable: "cgroup:pmuscope_runnable_seconds:rate",
  contention: "workload:pmuscope_contention:ratio",
  ipc: "workload:pmuscope_instructions:per_cycle",
  walkShare: "workload:pmuscope_walk_cycles:ratio",
  coverage: "workload:pmuscope_coverage:ratio",
  slots: "revision:pmuscope_slots:rate",
  topdown: "revision:pmuscope_topdown:ratio",
  rate: (stem: string) => `workload:pmuscope_${stem}:rate`,
};

/** The recorded series that lead from one measure of work to a comparison of events per work. */
function basisOf(work: string, per: string, scale: number, compared: readonly string[]) {
  return {
    /** The stem of the divisor. */
    work,
    scale,
    /** The events that have a baseline. */
    compared,
    judged: `cgroup:pmuscope_judged_${work}:rate`,
    revisionWork: `revision:pmuscope_${work}:rate`,
    revisionEvents: `revision:pmuscope_events:${per}`,
    events: `workload:pmuscope_events:${per}`,
    recent: `workload:pmuscope_events:recent_${per}`,
    baseline: `workload:pmuscope_events:baseline_${per}`,
    lastBaseline: `workload:pmuscope_events:last_baseline_${per}`,
  };
}

export type Basis = ReturnType<typeof basisOf>;

/** IPC is compared as its inverse, cycles per 1,000 instructions. */
export const perInstruction = basisOf("instructions", "per_kilo_instruction", 1000, [
  formula("ipc").denominator,
  ...TLBS.map(({ walks }) => walks),
]);
export const perCpuSecond = basisOf(
  "cpu_seconds",
  "per_cpu_second",
  1,
  KERNEL_EVENTS.map(({ event }) => event),
);

export function series(name: string, ...matchers: string[]): string {
  return matchers.length > 0 ? `${name}{${matchers.join(", ")}}` : name;
}

export const duration = (minutes: string) => `${minutes}m`;
export const seconds = (minutes: string) => `(${minutes} * 60)`;

/** Gives every series of the expression this label. */
export const labelled = (label: string, value: string, expression: string) =>
  `label_replace(${expression}, "${label}", "${value}", "", "")`;

/** Parentheses around an expression of several lines. */
export function block(expression: string): string {
  return `(\n${expression.replace(/^/gm, "  ")}\n)`;
}

export function lines(...parts: string[]): string {
  return parts.join("\n");
}

/**
 * Copies a label from an info series. While that label changes, two info series can overlap,
 * which without topk would fail the whole query.
 */
export function joinLabel(label: string, on: string, info: string): string {
  return `* on (${on}) group_left (${label}) topk by (${on}) (1, ${info})`;
}
