// Panels about the wait for a CPU, and about restarts, for any choice of cgroups.
import * as dashboard from "@grafana/grafana-foundation-sdk/dashboard";
import { CONTENTION, NEIGHBOUR, series } from "../promql.js";
import { DATASOURCE } from "./board.js";
import { graph } from "./panels.js";
import { rate, rise, total } from "./rates.js";

export const NO_NEIGHBOURS = "Nothing waited for a neighbour";

export const delayed = (...matchers: string[]) =>
  series("pmuscope_cgroup_delayed_seconds_total", ...matchers);

export function waitByCause(scope: string[], width: number) {
  return graph({
    title: "Threads waiting for a CPU, by cause",
    description:
      "Seconds of waiting per second. quota: the cgroup's CPU limit. self: its own threads. yielding: its low priority. contention: other cgroups. other: the rest, such as the time that a CPU takes to wake.",
    width,
    unit: "short",
    stacked: true,
    lines: { "{{cause}}": `sum by (cause) (${rate(delayed(...scope))})` },
  });
}

export function waitByNeighbour(scope: string[], width: number) {
  const counter = delayed(...scope, CONTENTION);
  const worst = `topk(10, ${total(`sum by (${NEIGHBOUR}) (${rise(counter)})`, "@ end()")} > 0)`;
  return graph({
    title: "Neighbours that cause the wait",
    description:
      "Run-queue wait from contention, split by the workload that held the CPU: the ten that caused the most. A workload's own name means its other pods and containers.",
    width,
    unit: "short",
    stacked: true,
    empty: NO_NEIGHBOURS,
    lines: {
      "{{by_namespace}} {{by_workload}}": `sum by (${NEIGHBOUR}) (${rate(counter)}) and ${worst}`,
    },
  });
}

export const startTime = (scope: string[]) =>
  series("pmuscope_cgroup_start_time_seconds", ...scope);

/** A mark on every graph at each start of a cgroup. */
export function starts(scope: string[]) {
  return new dashboard.AnnotationQueryBuilder()
    .name("Starts")
    .datasource(DATASOURCE)
    .iconColor("purple")
    .expr(`1000 * ${startTime(scope)} > $__from`)
    .useValueForTime(true)
    .titleFormat("{{workload}} started")
    .tagKeys("instance,pod,container");
}
