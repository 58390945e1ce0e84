// The Fleet dashboard. It reads recorded series, so that its cost does not grow with the pods.
import {
  type Basis,
  CLUSTER,
  KERNEL_EVENTS,
  TARGET,
  TLBS,
  perCpuSecond,
  perInstruction,
  recorded,
  series,
} from "../promql.js";
import { thresholds } from "../settings.js";
import { IN_CLUSTER, any, board, cgroups } from "./board.js";
import { exporterFigures, exporterPanels } from "./exporter.js";
import {
  NEEDS_PMU,
  cpus,
  faults,
  faultsPerCpuSecond,
  ipc,
  switches,
  walkShare,
  walks,
} from "./figures.js";
import { graph, stat, table } from "./panels.js";

const SCOPE = [IN_CLUSTER, `namespace=~"$namespace"`];
const NAMES = [CLUSTER, "namespace", "workload", "container", "cpu_model"];
const LEGEND = `{{${CLUSTER}}} {{namespace}} {{workload}} {{container}}`;

const pick = (name: string, ...matchers: string[]) => series(name, ...SCOPE, ...matchers);
const event = (name: string, stem: string) => pick(name, `event="${stem}"`);
const nodes = exporterFigures([IN_CLUSTER]);
const count = (expr: string) => `count(${expr}) or vector(0)`;

const RISE_NAMES = [...NAMES, "revision", "event"];
const riseRow = (expr: string) => `max by (${RISE_NAMES.join(", ")}) (${expr})`;

/** The largest rises among the events that are above their floor. */
function againstBaseline(basis: Basis, floors: [string, string][], warnFrom: string) {
  const notNegligible = floors.map(([stem, floor]) => `${event(basis.recent, stem)} > ${floor}`);
  // A rise from 0 is infinite, and so comes first.
  const rises = `topk(20, (${notNegligible.join(" or ")}) / ${pick(basis.baseline)})`;
  return {
    width: 24,
    height: 5,
    labels: RISE_NAMES,
    sortBy: "Change",
    columns: [
      { title: "Baseline", unit: "short", expr: riseRow(`${pick(basis.baseline)} and ${rises}`) },
      { title: "Recent", unit: "short", expr: riseRow(`${pick(basis.recent)} and ${rises}`) },
      { title: "Change", unit: "suffix:×", warnFrom, expr: riseRow(rises) },
    ],
  } satisfies Partial<Parameters<typeof table>[0]>;
}

const WHICH_BASELINE =
  "A row with a revision is compared with the oldest running revision. Other rows are compared with the workload's own past.";

/** Empty, and not 0, where no node counts one of the events. */
function firing(alerts: string[], events: string[]): string {
  const found = pick("ALERTS", `alertname=~"${alerts.join("|")}"`, `alertstate="firing"`);
  const counted = series("pmuscope_event_available", IN_CLUSTER, `event=~"${events.join("|")}"`);
  return `count(${found}) or 0 * count(${counted} == 1)`;
}

const alertCount = { width: 4, unit: "short", warnFrom: 1, empty: "not measured" } as const;
const NODE = `${CLUSTER}, instance`;

const busiest = `topk(50, ${pick(recorded.rate("cpu_seconds"))} > 0)`;
const busiestColumn = (expr: string, aggregate = "avg") =>
  `${aggregate} by (${NAMES.join(", ")}) (${expr} and ignoring (event, tlb) ${busiest})`;

/** The same ten lines over the whole time range. */
const highest = (expr: string) => `${expr} and topk(10, avg_over_time(${expr}[$__range] @ end()))`;

export const fleet = board({
  name: "Fleet",
  description: "The worst workloads, how far the counts can be trusted, and what counting costs.",
  variables: [any("namespace", "Namespace", "namespace", cgroups())],
  rows: {
    Now: [
      stat({
        title: "TLB regressions",
        description: "TLBMissRegression alerts that are firing. They need hardware counters.",
        ...alertCount,
        expr: firing(
          ["TLBMissRegression"],
          TLBS.map(({ walks: stem }) => stem),
        ),
      }),
      stat({
        title: "Other regressions",
        description: "PageFaultRegression and TLBShootdownRegression alerts that are firing.",
        ...alertCount,
        width: 3,
        expr: firing(
          KERNEL_EVENTS.map(({ alert }) => alert),
          [...perCpuSecond.compared],
        ),
      }),
      stat({
        title: "Delayed by neighbours",
        description: "CPUContention alerts that are firing.",
        ...alertCount,
        expr: firing(["CPUContention"], ["runqueue_wait_seconds"]),
      }),
      stat({
        title: "Nodes",
        description: "Exporters that answered their last scrape.",
        width: 2,
        unit: "short",
        expr: count(series("pmuscope_node_info", IN_CLUSTER)),
      }),
      stat({
        title: "Nodes without a PMU",
        description:
          "Nodes that cannot count instructions. They report CPU time, waits, context switches and page faults, and add nothing to the hardware panels.",
        width: 4,
        unit: "short",
        expr: count(
          `${series("pmuscope_event_available", IN_CLUSTER, `event="instructions"`)} == 0`,
        ),
      }),
      stat({
        title: "Nodes sampling",
        description:
          "Nodes that sampled for most of the last minutes, to stay within --overhead.budget.",
        width: 3,
        unit: "short",
        expr: count(`${nodes.exact} < 0.5`),
      }),
      stat({
        title: "Highest cost of counting",
        description: "Time in pmuscope's BPF programs as a share of all CPUs, on the worst node.",
        width: 4,
        unit: "percentunit",
        expr: `max(max by (${TARGET}) (${nodes.overhead}))`,
      }),
    ],
    "Worst workloads": [
      table({
        title: "Busiest workloads",
        description:
          "The 50 workloads that use the most CPU. Hardware figures leave out nearly idle cgroups. A dash means that the figure was not measured.",
        width: 24,
        height: 7,
        empty: "Needs the recording rules",
        labels: NAMES,
        columns: [
          {
            title: cpus.heading,
            unit: cpus.unit,
            expr: busiestColumn(pick(recorded.rate("cpu_seconds")), "sum"),
          },
          {
            title: "Contention",
            unit: "percentunit",
            warnFrom: thresholds.contention,
            expr: busiestColumn(
              `(0 * ${busiest} + ignoring (cpu_model) group_left () ${pick(recorded.contention)})`,
            ),
          },
          { title: ipc.heading, unit: ipc.unit, expr: busiestColumn(pick(recorded.ipc)) },
          ...TLBS.map((tlb) => ({
            title: walks(tlb).heading,
            unit: walks(tlb).unit,
            expr: busiestColumn(event(perInstruction.events, tlb.walks)),
          })),
          {
            title: "Walk cycles",
            unit: walkShare(TLBS[0]).unit,
            expr: busiestColumn(`sum without (tlb) (${pick(recorded.walkShare)})`),
          },
          {
            title: faults.heading,
            unit: faults.unit,
            expr: busiestColumn(pick(recorded.rate("page_faults")), "sum"),
          },
          {
            title: switches.heading,
            unit: switches.unit,
            expr: busiestColumn(pick(recorded.rate("context_switches")), "sum"),
          },
          {
            title: "Coverage",
            unit: "percentunit",
            expr: busiestColumn(pick(recorded.coverage), "min"),
          },
        ],
      }),
      graph({
        title: "Time lost to other workloads",
        description:
          "The ten highest. The share of a workload's runnable time that it spends waiting for a CPU that other workloads hold. CPUContention alerts on this figure.",
        width: 12,
        unit: "percentunit",
        empty: "Needs the recording rules",
        lines: { [LEGEND]: highest(pick(recorded.contention)) },
      }),
      graph({
        ...faultsPerCpuSecond,
        description: `The ten highest. ${faultsPerCpuSecond.description}`,
        width: 12,
        empty: "Needs the recording rules",
        lines: { [LEGEND]: highest(event(perCpuSecond.events, "page_faults")) },
      }),
    ],
    "Against their baseline": [
      table({
        title: "Page faults and shootdowns per CPU-second, against their baseline",
        description: `What PageFaultRegression and TLBShootdownRegression compare, with negligible rates left out. ${
          WHICH_BASELINE
        }`,
        empty: "Nothing to compare: needs two hours of history, and more than negligible rates",
        ...againstBaseline(
          perCpuSecond,
          KERNEL_EVENTS.map(({ event: stem, floor }) => [stem, floor]),
          thresholds.pageFaultFactor,
        ),
      }),
      table({
        title: "TLB walks per 1,000 instructions, against their baseline",
        description: `What TLBMissRegression compares, with negligible rates left out. ${WHICH_BASELINE}`,
        empty:
          "Nothing to compare: needs hardware counters, two hours of history, and more than negligible walks",
        ...againstBaseline(
          perInstruction,
          TLBS.map(({ floor, walks: stem }) => [stem, floor]),
          thresholds.walkFactor,
        ),
      }),
      ...TLBS.map((tlb) =>
        graph({
          ...walks(tlb),
          description: `The ten highest. ${walks(tlb).description}`,
          width: 12,
          empty: NEEDS_PMU,
          lines: { [LEGEND]: highest(event(perInstruction.events, tlb.walks)) },
        }),
      ),
    ],
    "The exporters": [
      ...exporterPanels([IN_CLUSTER], (expr, worst) => ({
        "worst node": `${worst}(${expr})`,
        average: `avg(${expr})`,
      })),
      table({
        title: "Each node",
        description:
          "Each exporter, with the highest cost first. A click on a name opens the Node dashboard.",
        width: 24,
        labels: [CLUSTER, "instance"],
        columns: [
          {
            title: "Cost of counting",
            unit: "percentunit",
            expr: `max by (${NODE}) (${nodes.overhead})`,
          },
          {
            title: "Time in exact mode",
            unit: "percentunit",
            expr: `min by (${NODE}) (${nodes.exact})`,
          },
          { title: "Coverage", unit: "percentunit", expr: `min by (${NODE}) (${nodes.coverage})` },
          { title: "Exporter memory", unit: "bytes", expr: `max by (${NODE}) (${nodes.memory})` },
        ],
      }),
    ],
  },
});
