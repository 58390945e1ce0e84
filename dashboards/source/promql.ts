// The pieces of PromQL that the rules and the dashboards share.
import { formula } from "./catalogue.js";
import { selectors } from "./settings.js";

export const CLUSTER = selectors.clusterLabel;
/** The labels that identify an exporter, one of its cgroups, and a workload. */
export const TARGET = `${CLUSTER}, job, instance`;
export const CGROUP = `${TARGET}, cgroup`;
export const WORKLOAD = `${CLUSTER}, namespace, workload, container`;

function tlbOf<Name extends string>(tlb: Name, prefix: string) {
  const rate = formula(`${prefix}_walks_per_1000_instructions`);
  const share = formula(`${prefix}_walk_cycle_share`);
  return { tlb, rate, share, walks: rate.numerator, walkCycles: share.numerator };
}

export const TLBS = [tlbOf("instruction", "itlb"), tlbOf("data", "dtlb")] as const;

/** The names of the recorded series. docs/alerts.md describes them. */
export const recorded = {
  exporter: "instance:pmuscope_seen:info",
  judged: "cgroup:pmuscope_judged_instructions:rate",
  oldest: "revision:pmuscope_oldest:info",
  instructions: "revision:pmuscope_instructions:rate",
  revisionEvents: "revision:pmuscope_events:per_kilo_instruction",
  events: "workload:pmuscope_events:per_kilo_instruction",
  recent: "workload:pmuscope_events:recent_per_kilo_instruction",
  baseline: "workload:pmuscope_events:baseline_per_kilo_instruction",
  ipc: "workload:pmuscope_instructions:per_cycle",
  walkShare: "workload:pmuscope_walk_cycles:ratio",
  coverage: "workload:pmuscope_coverage:ratio",
  rate: (stem: string) => `workload:pmuscope_${stem}:rate`,
};

export function series(name: string, ...matchers: string[]): string {
  return matchers.length > 0 ? `${name}{${matchers.join(", ")}}` : name;
}

export function duration(minutes: number): string {
  return minutes % 60 === 0 ? `${minutes / 60}h` : `${minutes}m`;
}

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
